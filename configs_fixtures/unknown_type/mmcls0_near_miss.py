# Used a backbone whose name is close to another's.
_base_ = '../_base_/mmcls0.py'

model = dict(backbone=dict(type='ResNetV1d'))
