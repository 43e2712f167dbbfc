# Unzipped an archive from a Mac, which left `__MACOSX` among the classes.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(data_prefix='stray_class_folder/unzipped/train'))  # expect: stray-class-folder
