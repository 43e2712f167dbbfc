# Switched validation off by removing only its loader.
_base_ = '../_base_/mmpretrain1.py'

val_dataloader = None  # expect: missing-setting
