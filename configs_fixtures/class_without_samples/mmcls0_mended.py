# Has JPEG files in the folder of every class.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(data_prefix='data/pets/train'))
