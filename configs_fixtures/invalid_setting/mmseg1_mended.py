# Wrote the metric as the evaluator does.
_base_ = '../_base_/mmseg1.py'

val_evaluator = dict(iou_metrics=['mIoU'])
