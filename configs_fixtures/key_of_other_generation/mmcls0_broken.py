# Set the learning rate as mmengine wants it.
_base_ = '../_base_/mmcls0.py'

optim_wrapper = dict(optimizer=dict(lr=0.001))  # expect: key-of-other-generation (warning)
