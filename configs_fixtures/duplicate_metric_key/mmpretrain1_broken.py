# A second metric repeats top-1.
_base_ = '../_base_/mmpretrain1.py'

val_evaluator = [dict(type='Accuracy', topk=1), dict(type='Accuracy', topk=(1, 2))]  # expect: duplicate-metric-key
