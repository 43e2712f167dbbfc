# Gave no prefix for a checkpoint that holds only a backbone.
_base_ = '../_base_/mmcls0.py'

checkpoint = 'checkpoint_prefix_mismatch/backbone.pth'
model = dict(backbone=dict(init_cfg=dict(type='Pretrained', checkpoint=checkpoint)))
