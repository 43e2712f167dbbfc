# Wrote a head in mmpretrain_heads.py, and named the module in `custom_imports`.
_base_ = '../_base_/mmpretrain1.py'

custom_imports = dict(imports=['class_not_imported.mmpretrain_heads'])
model = dict(head=dict(type='BreedHead'))
