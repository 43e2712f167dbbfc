# Halved the batch size with `//`.
_base_ = '../_base_/mmcls0.py'

data = dict(samples_per_gpu=16 // 2)
