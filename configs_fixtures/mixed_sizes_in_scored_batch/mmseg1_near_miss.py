# The images all have one size.
_base_ = '../_base_/mmseg1.py'

val_dataloader = dict(batch_size=2)
