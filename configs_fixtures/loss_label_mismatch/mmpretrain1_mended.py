# Used a multi-label head for the sigmoid loss.
_base_ = '../_base_/mmpretrain1.py'

model = dict(head=dict(type='MultiLabelLinearClsHead', loss=dict(use_sigmoid=True)))
