# Gave the RPN one weight, for its one output.
_base_ = '../_base_/mmdet2.py'

model = dict(rpn_head=dict(loss_cls=dict(class_weight=[2.0])))
