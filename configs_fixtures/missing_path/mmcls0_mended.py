# Named the folder as it is on disk.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(data_prefix='data/pets/train'))
