# Computed the weights, so that the list in the text has another length.
_base_ = '../_base_/mmseg0.py'

model = dict(decode_head=dict(loss_decode=dict(class_weight=[0.5] + [1.0] * 2)))
