# Wrote a head in mmpretrain_heads.py, and imported it nowhere.
_base_ = '../_base_/mmpretrain1.py'

model = dict(head=dict(type='BreedHead'))  # expect: class-not-imported
