# Added `size_divisor`, and still inherits `size`.
_base_ = '../_base_/mmseg1.py'

model = dict(data_preprocessor=dict(size_divisor=32))  # expect: preprocessor-size
