# Gave one mean, which serves all channels.
_base_ = '../_base_/mmseg1.py'

model = dict(data_preprocessor=dict(mean=[127.5], std=[127.5]))
