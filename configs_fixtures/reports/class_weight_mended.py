# Gave one weight to each of the three classes.
_base_ = '../_base_/mmseg0.py'

class_weight = [0.5, 1.0, 1.5]
model = dict(decode_head=dict(num_classes=3, loss_decode=dict(class_weight=class_weight)))
