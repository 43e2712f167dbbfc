# Changed to ResNet-34, which is as wide as ResNet-18.
_base_ = '../_base_/mmcls0.py'

model = dict(backbone=dict(depth=34))
