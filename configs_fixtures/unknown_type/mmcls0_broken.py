# Wrote the backbone's name in the wrong case.
_base_ = '../_base_/mmcls0.py'

model = dict(backbone=dict(type='Resnet'))  # expect: unknown-type
