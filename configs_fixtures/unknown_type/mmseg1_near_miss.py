# Wrote a type with its scope.
_base_ = '../_base_/mmseg1.py'

model = dict(backbone=dict(type='mmseg.ResNetV1c'))
