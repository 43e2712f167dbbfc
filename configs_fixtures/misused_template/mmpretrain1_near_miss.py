# Used a template as a whole value.
_base_ = '../_base_/mmpretrain1.py'

experiment_name = {{_base_.default_scope}}
