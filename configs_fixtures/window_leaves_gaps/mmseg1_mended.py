# The windows overlap.
_base_ = '../_base_/mmseg1.py'

model = dict(test_cfg=dict(mode='slide', crop_size=(32, 32), stride=(24, 24)))
