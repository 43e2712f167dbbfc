# Made the image a tensor after `Collect`, which keeps it under its name.
_base_ = '../_base_/mmcls0.py'

data = dict(val=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='Normalize', mean=[124, 116, 104], std=[58, 57, 57]),
    dict(type='Collect', keys=['img']),
    dict(type='ImageToTensor', keys=['img'])]))
