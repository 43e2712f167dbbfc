# Added to the base's value itself.
_base_ = '../_base_/mmpretrain1.py'

experiment_name = _base_.default_scope + '_pets'
