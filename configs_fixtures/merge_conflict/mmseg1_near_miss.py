# Put a list where the base has a dict.
_base_ = '../_base_/mmseg1.py'

val_evaluator = [dict(type='IoUMetric', iou_metrics=['mDice'])]
