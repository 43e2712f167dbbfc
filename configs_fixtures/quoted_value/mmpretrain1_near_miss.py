# Put a number in quotes where a string is wanted.
_base_ = '../_base_/mmpretrain1.py'

val_evaluator = dict(prefix='1')
