# Made the image a tensor after `Collect`, which keeps it under its name.
_base_ = '../_base_/mmcls0.py'

data = dict(val=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='Normalize', mean=[127.5] * 3, std=[127.5] * 3),
    dict(type='Collect', keys=['img']),
    dict(type='ImageToTensor', keys=['img'])]))
