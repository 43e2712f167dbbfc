# Without `warmup`, the figure is not used.
_base_ = '../_base_/mmcls0.py'

lr_config = dict(warmup_iters=500)
