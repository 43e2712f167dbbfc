# Asked for top-4 accuracy of four classes.
_base_ = '../_base_/mmpretrain1.py'

val_evaluator = dict(topk=(1, 4))
