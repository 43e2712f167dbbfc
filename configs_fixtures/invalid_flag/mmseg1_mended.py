# The config switches validation off.
_base_ = '../_base_/mmseg1.py'

val_cfg = val_dataloader = val_evaluator = None
