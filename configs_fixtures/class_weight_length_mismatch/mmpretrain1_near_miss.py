# Gave a multi-label head one `pos_weight`, which serves all classes.
_base_ = '../_base_/mmpretrain1.py'

model = dict(head=dict(type='MultiLabelLinearClsHead', loss=dict(use_sigmoid=True, pos_weight=[2.0])))
