# Normalised the image after making it a tensor.
_base_ = '../_base_/mmcls0.py'

data = dict(val=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='ImageToTensor', keys=['img']),
    dict(type='Normalize', mean=[127.5] * 3, std=[127.5] * 3),  # expect: misplaced-transform
    dict(type='Collect', keys=['img'])]))
