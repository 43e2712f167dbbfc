# Gave four means for images that are loaded with three channels.
_base_ = '../_base_/mmseg1.py'

model = dict(data_preprocessor=dict(mean=[127.5] * 4, std=[127.5] * 4))  # expect: input-channel-mismatch
