# Named a variable `optimizer`, and passed it on.
_base_ = '../_base_/mmpretrain1.py'

optimizer = dict(lr=0.001)
optim_wrapper = dict(optimizer=optimizer)
