# The hook has no guess for the F-score.
_base_ = '../_base_/mmseg1.py'

val_evaluator = dict(iou_metrics=['mFscore'])
default_hooks = dict(checkpoint=dict(save_best='mFscore'))  # expect: metric-direction
