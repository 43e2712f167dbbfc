# Set the learning rate as mmengine wants it.
_base_ = '../_base_/mmpretrain1.py'

optim_wrapper = dict(optimizer=dict(lr=0.001))
