# The phase begins with the run.
_base_ = '../_base_/mmpretrain1.py'

param_scheduler = [dict(type='CosineAnnealingLR')]
