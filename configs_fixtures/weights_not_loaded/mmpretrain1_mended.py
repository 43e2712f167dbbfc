# They are loaded into the backbone.
_base_ = '../_base_/mmpretrain1.py'

model = dict(backbone=dict(init_cfg=dict(type='Pretrained', checkpoint='checkpoint_prefix_mismatch/backbone.pth')))
