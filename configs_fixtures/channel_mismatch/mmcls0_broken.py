# Changed to ResNet-50, which is four times as wide, and left the head alone.
_base_ = '../_base_/mmcls0.py'

model = dict(backbone=dict(depth=50))  # expect: channel-mismatch
