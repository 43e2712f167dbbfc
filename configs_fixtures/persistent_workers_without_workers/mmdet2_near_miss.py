# Set the workers to 0 in mmdet, where they are not persistent by default.
_base_ = '../_base_/mmdet2.py'

data = dict(workers_per_gpu=0)
