# Validated on the training folder.
# expect: samples-in-both-splits (warning)
_base_ = '../_base_/mmcls0.py'

data = dict(val=dict(data_prefix='data/pets/train'))
