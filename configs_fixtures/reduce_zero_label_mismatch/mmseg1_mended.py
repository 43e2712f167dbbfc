# Gave the transform its dataset's value.
_base_ = '../_base_/mmseg1.py'

_base_.train_dataloader.dataset.pipeline[1].reduce_zero_label = False
