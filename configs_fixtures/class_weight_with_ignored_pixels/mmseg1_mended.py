# Weighted the classes in a loss that skips unlabelled pixels.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(
    loss_decode=dict(_delete_=True, type='OhemCrossEntropy', class_weight=[0.5, 1.0, 2.0])))
train_dataloader = dict(dataset=dict(data_root='mask_value_out_of_range/unlabelled'))
