# Named the validation folders like the training folders.
_base_ = '../_base_/mmcls0.py'

data = dict(val=dict(
    data_prefix='data/pets/val'))
