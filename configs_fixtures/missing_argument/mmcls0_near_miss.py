# Gave no `in_channels`, which is inherited.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(type='LinearClsHead', num_classes=4))
