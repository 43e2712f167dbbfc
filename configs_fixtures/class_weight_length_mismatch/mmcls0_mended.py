# Gave one weight for each class.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(loss=dict(class_weight=[1.0, 2.0, 1.0, 1.0])))
