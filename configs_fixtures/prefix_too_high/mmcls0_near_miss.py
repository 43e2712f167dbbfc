# Has sub-folders inside the class folders.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(data_prefix='prefix_too_high/by_breed/train'))
