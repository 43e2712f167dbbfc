# Gave the backbone the three channels that are loaded.
_base_ = '../_base_/mmcls0.py'

model = dict(backbone=dict(in_channels=3))
