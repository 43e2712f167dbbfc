# Validation begins after the run has ended.
_base_ = '../_base_/mmpretrain1.py'

train_cfg = dict(val_begin=5)  # expect: never-validated (warning)
default_hooks = dict(checkpoint=dict(save_best='auto'))
