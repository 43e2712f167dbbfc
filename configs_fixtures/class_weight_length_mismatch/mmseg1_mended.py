# Gave the background a weight too.
_base_ = '../_base_/mmseg1.py'

model = dict(auxiliary_head=dict(loss_decode=dict(class_weight=[0.5, 1.0, 2.0])))
