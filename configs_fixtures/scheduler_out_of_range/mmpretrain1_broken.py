# The run was cut short, and its second phase still begins at epoch 5.
_base_ = '../_base_/mmpretrain1.py'

param_scheduler = [dict(type='CosineAnnealingLR', begin=5)]  # expect: scheduler-out-of-range
