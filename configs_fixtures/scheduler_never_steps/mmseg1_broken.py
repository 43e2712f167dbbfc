# The scheduler counts epochs, by default.
_base_ = '../_base_/mmseg1.py'

param_scheduler = [dict(type='PolyLR', eta_min=0.0001, power=0.9, end=2)]  # expect: scheduler-never-steps (warning)
