# Turned on `reduce_zero_label` in the transform, and not in its dataset.
_base_ = '../_base_/mmseg1.py'

_base_.train_dataloader.dataset.pipeline[1].reduce_zero_label = True  # expect: reduce-zero-label-mismatch
