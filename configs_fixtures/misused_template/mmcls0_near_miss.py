# Used a template of the loader's own inside a string.
_base_ = '../_base_/mmcls0.py'

experiment = 'pets/{{ fileBasenameNoExtension }}'
