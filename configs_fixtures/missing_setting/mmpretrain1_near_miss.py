# Switched off the scheduler, which is optional.
_base_ = '../_base_/mmpretrain1.py'

param_scheduler = None
