# One window covers the image, so the stride is never used.
_base_ = '../_base_/mmseg1.py'

model = dict(test_cfg=dict(mode='slide', crop_size=(64, 64), stride=(96, 96)))
