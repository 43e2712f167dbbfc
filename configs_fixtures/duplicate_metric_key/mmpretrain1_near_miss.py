# The second has a prefix of its own.
_base_ = '../_base_/mmpretrain1.py'

val_evaluator = [dict(type='Accuracy', topk=1), dict(type='Accuracy', topk=(1, 2), prefix='more')]
