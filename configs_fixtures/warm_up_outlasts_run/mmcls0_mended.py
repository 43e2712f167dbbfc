# It ends within the run.
_base_ = '../_base_/mmcls0.py'

lr_config = dict(warmup='linear', warmup_iters=2)
