# Removed the validation's loader, evaluator and loop together.
_base_ = '../_base_/mmpretrain1.py'

val_dataloader = val_evaluator = val_cfg = None
