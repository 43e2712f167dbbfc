# Spelt the module's name as the file's.
_base_ = '../_base_/mmpretrain1.py'

custom_imports = dict(imports=['missing_import.my_hooks'])
