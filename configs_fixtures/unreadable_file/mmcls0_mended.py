# Has only whole images.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(data_prefix='data/pets/train'))
