# With `classwise`, each class has a result of its own.
_base_ = '../_base_/mmdet3.py'

val_evaluator = dict(classwise=True, prefix='fruit')
default_hooks = dict(checkpoint=dict(save_best='fruit/apple_precision'))
