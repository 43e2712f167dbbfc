# Asked for top-1 accuracy only.
_base_ = '../_base_/mmpretrain1.py'

val_evaluator = dict(topk=(1, ))
