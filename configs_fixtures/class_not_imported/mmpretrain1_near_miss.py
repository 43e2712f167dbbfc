# Named the module with a string instead of a list.
_base_ = '../_base_/mmpretrain1.py'

custom_imports = dict(imports='class_not_imported.mmpretrain_heads')
model = dict(head=dict(type='BreedHead'))
