# mmengine validates at the end, whatever the interval.
_base_ = '../_base_/mmpretrain1.py'

train_cfg = dict(val_interval=5)
default_hooks = dict(checkpoint=dict(save_best='auto'))
