# Gave no prefix for a checkpoint that holds only a backbone.
_base_ = '../_base_/mmpretrain1.py'

init_cfg = dict(type='Pretrained', checkpoint='checkpoint_prefix_mismatch/backbone.pth')
model = dict(backbone=dict(init_cfg=init_cfg))
