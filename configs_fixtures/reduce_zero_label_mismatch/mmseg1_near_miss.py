# Set the flag on the datasets alone, which the transform follows.
_base_ = '../_base_/mmseg1.py'

street = dict(data_root='reduce_zero_label_mismatch/from_one', reduce_zero_label=True)
train_dataloader = dict(dataset=street)
val_dataloader = dict(dataset=street)
