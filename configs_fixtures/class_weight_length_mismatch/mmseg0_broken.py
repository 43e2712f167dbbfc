# Gave no weight for the background.
_base_ = '../_base_/mmseg0.py'

model = dict(decode_head=dict(loss_decode=dict(class_weight=[1.0, 2.0])))  # expect: class-weight-length-mismatch
