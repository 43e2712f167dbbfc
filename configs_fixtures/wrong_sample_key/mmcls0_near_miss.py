# Collected no label for validation, which takes them from the dataset.
_base_ = '../_base_/mmcls0.py'

data = dict(val=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='Normalize', mean=[127.5] * 3, std=[127.5] * 3),
    dict(type='ImageToTensor', keys=['img']),
    dict(type='Collect', keys=['img'])]))
