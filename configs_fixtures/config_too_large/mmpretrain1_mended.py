# Used a scheduler that takes the interval.
_base_ = '../_base_/mmpretrain1.py'

param_scheduler = dict(_delete_=True, type='StepLR', step_size=1)
