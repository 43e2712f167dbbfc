# Gave four anchor strides for five levels.
_base_ = '../_base_/mmdet3.py'

model = dict(rpn_head=dict(anchor_generator=dict(strides=[4, 8, 16, 32])))  # expect: feature-level-mismatch
