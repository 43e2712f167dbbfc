# Wrote `gt_label`.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='Normalize', mean=[124, 116, 104], std=[58, 57, 57]),
    dict(type='ImageToTensor', keys=['img']),
    dict(type='Collect', keys=['img', 'gt_label'])]))
