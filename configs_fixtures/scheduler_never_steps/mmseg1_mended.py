# It counts iterations, like the run.
_base_ = '../_base_/mmseg1.py'

param_scheduler = [dict(type='PolyLR', eta_min=0.0001, power=0.9, end=2, by_epoch=False)]
