# Weighted the classes, with samples that are padded.
_base_ = '../_base_/mmseg1.py'

model = dict(
    data_preprocessor=dict(size=(96, 96)),
    decode_head=dict(loss_decode=dict(class_weight=[0.5, 1.0, 2.0])))  # expect: class-weight-with-ignored-pixels
