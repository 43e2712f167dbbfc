# Pointed the dataset at the folder that holds `train` and `val`.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(data_prefix='data/pets'))  # expect: prefix-too-high
