# Kept top-5 accuracy for four classes.
_base_ = '../_base_/mmpretrain1.py'

val_evaluator = dict(topk=(1, 5))  # expect: topk-above-class-count
