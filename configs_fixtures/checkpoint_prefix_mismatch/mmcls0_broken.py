# Loaded a whole classifier's checkpoint into the backbone.
_base_ = '../_base_/mmcls0.py'

checkpoint = 'checkpoint_prefix_mismatch/classifier.pth'  # expect: checkpoint-prefix-mismatch (warning)
model = dict(backbone=dict(init_cfg=dict(type='Pretrained', checkpoint=checkpoint)))
