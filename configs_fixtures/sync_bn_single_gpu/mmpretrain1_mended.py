# Changed to plain BN for one GPU.
_base_ = '../_base_/mmpretrain1.py'

model = dict(backbone=dict(norm_cfg=dict(type='BN')))
