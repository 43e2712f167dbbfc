# Weighted the classes, with masks in which every pixel has a class.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(loss_decode=dict(class_weight=[0.5, 1.0, 2.0])))
