# Removed `size`, and gave no `size_divisor`.
_base_ = '../_base_/mmseg1.py'

model = dict(data_preprocessor=dict(size=None))  # expect: preprocessor-size
