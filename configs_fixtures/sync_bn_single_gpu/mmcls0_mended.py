# Changed to plain BN for one GPU.
_base_ = '../_base_/mmcls0.py'

model = dict(backbone=dict(norm_cfg=dict(type='BN')))
