# Misspelt the module's name.
_base_ = '../_base_/mmpretrain1.py'

custom_imports = dict(imports=['missing_import.my_hook'])  # expect: missing-import
