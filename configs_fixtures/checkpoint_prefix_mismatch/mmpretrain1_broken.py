# Kept the prefix for a checkpoint that holds only a backbone.
_base_ = '../_base_/mmpretrain1.py'

init_cfg = dict(type='Pretrained', checkpoint='checkpoint_prefix_mismatch/backbone.pth',
                prefix='backbone')  # expect: checkpoint-prefix-mismatch
model = dict(backbone=dict(init_cfg=init_cfg))
