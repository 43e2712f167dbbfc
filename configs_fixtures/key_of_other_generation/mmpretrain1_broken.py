# Set the learning rate as mmcv 1.x wanted it.
_base_ = '../_base_/mmpretrain1.py'

optimizer = dict(lr=0.001)  # expect: key-of-other-generation (warning)
