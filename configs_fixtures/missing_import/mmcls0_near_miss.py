# Named a module that is not there, and allowed the import to fail.
_base_ = '../_base_/mmcls0.py'

custom_imports = dict(imports=['missing_import.extras'], allow_failed_imports=True)
