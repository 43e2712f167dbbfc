# Removed the weights, with masks that have unlabelled pixels.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(
    loss_decode=dict(class_weight=None)))
train_dataloader = dict(dataset=dict(data_root='mask_value_out_of_range/unlabelled'))
