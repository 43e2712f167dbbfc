# Has a text file beside the class folders.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(data_prefix='stray_class_folder/with_readme/train'))
