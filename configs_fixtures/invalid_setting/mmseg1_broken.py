# Wrote the metric in the wrong case.
_base_ = '../_base_/mmseg1.py'

val_evaluator = dict(iou_metrics=['mIOU'])  # expect: invalid-setting
