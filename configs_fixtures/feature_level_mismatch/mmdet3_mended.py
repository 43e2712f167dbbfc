# Gave one anchor stride for each level.
_base_ = '../_base_/mmdet3.py'

model = dict(rpn_head=dict(anchor_generator=dict(strides=[4, 8, 16, 32, 64])))
