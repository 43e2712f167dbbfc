# Weighted the classes with unlabelled pixels, which mmseg 0.x can do.
_base_ = '../_base_/mmseg0.py'

model = dict(decode_head=dict(loss_decode=dict(class_weight=[0.5, 1.0, 2.0])))
data = dict(train=dict(data_root='mask_value_out_of_range/unlabelled'))
