# Gave five weights for four classes.
_base_ = '../_base_/mmpretrain1.py'

model = dict(head=dict(loss=dict(class_weight=[1.0, 2.0, 1.0, 1.0, 0.1])))  # expect: class-weight-length-mismatch
