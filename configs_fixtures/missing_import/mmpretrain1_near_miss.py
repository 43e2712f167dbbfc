# Named a module of the toolbox, which is not in the project.
_base_ = '../_base_/mmpretrain1.py'

custom_imports = dict(imports=['mmpretrain.models'])
