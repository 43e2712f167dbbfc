# Set the learning rate as mmcv 1.x wants it.
_base_ = '../_base_/mmcls0.py'

optimizer = dict(lr=0.001)
