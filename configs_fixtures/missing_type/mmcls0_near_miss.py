# Gave no type in a dict that inherits one.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(loss=dict(loss_weight=1.0)))
