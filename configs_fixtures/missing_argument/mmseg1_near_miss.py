# Gave no `channels`, which is inherited.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(type='FCNHead', in_channels=64, num_classes=3))
