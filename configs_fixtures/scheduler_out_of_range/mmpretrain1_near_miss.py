# It has an end of its own, and is only never reached.
_base_ = '../_base_/mmpretrain1.py'

param_scheduler = [dict(type='ConstantLR', begin=5, end=6)]
