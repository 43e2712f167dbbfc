# One metric gives both.
_base_ = '../_base_/mmpretrain1.py'

val_evaluator = dict(type='Accuracy', topk=(1, 2))
