# Named a folder that does not exist.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(data_prefix='data/pets/training'))  # expect: missing-path
