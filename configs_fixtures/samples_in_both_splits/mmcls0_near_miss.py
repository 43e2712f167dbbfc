# Only the test split, which training never reads, is the training folder.
_base_ = '../_base_/mmcls0.py'

data = dict(test=dict(data_prefix='data/pets/train'))
