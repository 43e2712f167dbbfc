# Gave the module's dotted name.
_base_ = '../_base_/mmcls0.py'

custom_imports = dict(imports=['missing_import.my_hooks'])
