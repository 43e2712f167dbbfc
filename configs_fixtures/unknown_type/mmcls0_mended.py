# Wrote the backbone's name as it is registered.
_base_ = '../_base_/mmcls0.py'

model = dict(backbone=dict(type='ResNet'))
