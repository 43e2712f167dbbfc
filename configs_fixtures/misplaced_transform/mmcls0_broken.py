# Normalised the image after making it a tensor.
_base_ = '../_base_/mmcls0.py'

data = dict(val=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='ImageToTensor', keys=['img']),
    dict(type='Normalize', mean=[124, 116, 104], std=[58, 57, 57]),  # expect: misplaced-transform
    dict(type='Collect', keys=['img'])]))
