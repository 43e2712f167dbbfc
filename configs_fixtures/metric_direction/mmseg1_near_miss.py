# The hook is told which keys are better when higher.
_base_ = '../_base_/mmseg1.py'

val_evaluator = dict(iou_metrics=['mFscore'])
default_hooks = dict(checkpoint=dict(save_best='mFscore', greater_keys=['score']))
