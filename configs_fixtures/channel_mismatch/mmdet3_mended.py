# Dropped the first output from the backbone and from the neck.
_base_ = '../_base_/mmdet3.py'

model = dict(backbone=dict(out_indices=(1, 2, 3)), neck=dict(in_channels=[16, 32, 64]))
