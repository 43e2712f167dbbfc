# The warm-up is that of a far larger dataset.
_base_ = '../_base_/mmcls0.py'

lr_config = dict(warmup='linear', warmup_iters=500)  # expect: warm-up-outlasts-run (warning)
