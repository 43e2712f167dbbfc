# Gave the backbone one channel for grey images, which are loaded with three.
_base_ = '../_base_/mmcls0.py'

model = dict(backbone=dict(in_channels=1))  # expect: input-channel-mismatch
