# Added `size_divisor` for testing only.
_base_ = '../_base_/mmseg1.py'

model = dict(data_preprocessor=dict(test_cfg=dict(size_divisor=32)))
