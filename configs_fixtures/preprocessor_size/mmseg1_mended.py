# Replaced `size` by `size_divisor`.
_base_ = '../_base_/mmseg1.py'

model = dict(data_preprocessor=dict(size=None, size_divisor=32))
