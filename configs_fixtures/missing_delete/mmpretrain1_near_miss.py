# Changed SGD to RMSprop, which takes all of SGD's keys.
_base_ = '../_base_/mmpretrain1.py'

optim_wrapper = dict(optimizer=dict(type='RMSprop', lr=0.001))
