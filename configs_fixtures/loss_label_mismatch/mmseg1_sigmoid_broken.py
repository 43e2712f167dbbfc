# Gave a sigmoid loss one weight for each class.
_base_ = '../_base_/mmseg1.py'

loss = dict(use_sigmoid=True, class_weight=[0.5, 1.0, 2.0])  # expect: loss-label-mismatch
model = dict(decode_head=dict(loss_decode=loss))
