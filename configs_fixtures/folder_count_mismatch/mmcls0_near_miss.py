# Kept the type `ImageNet`, with four names of their own.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(type='ImageNet'), val=dict(type='ImageNet'))
