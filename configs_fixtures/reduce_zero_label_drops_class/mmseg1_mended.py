# Turned `reduce_zero_label` off.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(reduce_zero_label=False))
val_dataloader = dict(dataset=dict(reduce_zero_label=False))
