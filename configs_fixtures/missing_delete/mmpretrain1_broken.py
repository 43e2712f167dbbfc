# Changed SGD to AdamW, which inherits `momentum`.
_base_ = '../_base_/mmpretrain1.py'

optim_wrapper = dict(optimizer=dict(type='AdamW', lr=0.001))  # expect: missing-delete
