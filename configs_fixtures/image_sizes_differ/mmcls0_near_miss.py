# Has images of different sizes, which the base's pipeline crops to one.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(data_prefix='image_sizes_differ/mixed/train'))
