# Turned on `reduce_zero_label` for masks whose 0 means "unlabelled".
_base_ = '../_base_/mmseg1.py'

street = dict(data_root='reduce_zero_label_mismatch/from_one', reduce_zero_label=True)
train_dataloader = dict(dataset=street)
val_dataloader = dict(dataset=street)
