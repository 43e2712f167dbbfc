# Halved the batch size with `/`, which gives a float.
_base_ = '../_base_/mmcls0.py'

data = dict(samples_per_gpu=16 / 2)  # expect: invalid-setting
