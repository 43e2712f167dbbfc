# Wrote out the RPN's one class.
_base_ = '../_base_/mmdet3.py'

model = dict(rpn_head=dict(num_classes=1))
