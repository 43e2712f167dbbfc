# The decay lasts as long as the run.
_base_ = '../_base_/mmseg1.py'

train_cfg = dict(max_iters=4, val_interval=4)
param_scheduler = [dict(type='PolyLR', eta_min=0.0001, power=0.9, end=4, by_epoch=False)]
