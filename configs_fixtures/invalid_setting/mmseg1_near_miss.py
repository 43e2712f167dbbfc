# Gave one metric as a string instead of a list.
_base_ = '../_base_/mmseg1.py'

val_evaluator = dict(iou_metrics='mIoU')
