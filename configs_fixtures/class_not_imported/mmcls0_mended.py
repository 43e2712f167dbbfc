# Wrote a head in mmcls_heads.py, and named the module in `custom_imports`.
_base_ = '../_base_/mmcls0.py'

custom_imports = dict(imports=['class_not_imported.mmcls_heads'])
model = dict(head=dict(type='PetHead'))
