# Validated on a folder of its own.
_base_ = '../_base_/mmcls0.py'

data = dict(val=dict(data_prefix='data/pets/val'))
