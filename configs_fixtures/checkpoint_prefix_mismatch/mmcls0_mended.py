# Loaded the backbone's part of a whole classifier's checkpoint.
_base_ = '../_base_/mmcls0.py'

checkpoint = 'checkpoint_prefix_mismatch/classifier.pth'
model = dict(backbone=dict(init_cfg=dict(type='Pretrained', checkpoint=checkpoint, prefix='backbone')))
