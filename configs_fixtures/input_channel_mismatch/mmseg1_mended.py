# Gave one mean for each channel.
_base_ = '../_base_/mmseg1.py'

model = dict(data_preprocessor=dict(mean=[127.5] * 3, std=[127.5] * 3))
