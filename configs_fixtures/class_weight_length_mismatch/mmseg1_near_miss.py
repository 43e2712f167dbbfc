# Gave a sigmoid loss a single weight.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(loss_decode=dict(use_sigmoid=True, class_weight=[2.0])))
