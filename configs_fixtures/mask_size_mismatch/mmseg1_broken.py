# Scaled the validation images down, and not their masks.
_base_ = '../_base_/mmseg1.py'

val_dataloader = dict(dataset=dict(data_root='mask_size_mismatch/doubled'))  # expect: mask-size-mismatch
