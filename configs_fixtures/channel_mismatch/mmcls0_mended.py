# Changed to ResNet-50, and widened the head.
_base_ = '../_base_/mmcls0.py'

model = dict(backbone=dict(depth=50), head=dict(in_channels=256))
