# Named a variable `optimiser`, and passed it on.
_base_ = '../_base_/mmcls0.py'

optimiser = dict(lr=0.001)
optimizer = optimiser
