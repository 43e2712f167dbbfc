# Replaced the list with a list.
_base_ = '../_base_/mmseg1.py'

param_scheduler = [dict(type='PolyLR', power=1.0, end=2, by_epoch=False)]
