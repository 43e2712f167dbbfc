# Wrote a head in mmcls_heads.py, and imported it nowhere.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(type='PetHead'))  # expect: class-not-imported
