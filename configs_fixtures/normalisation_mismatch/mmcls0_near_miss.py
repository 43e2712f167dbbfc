# The figures are only rounded.
_base_ = '../_base_/mmcls0.py'

test_pipeline = [
    dict(type='LoadImageFromFile'),
    dict(type='Resize', size=(64, 64)),
    dict(type='Normalize', mean=[123.7, 116.3, 103.5], std=[58.4, 57.1, 57.4]),
    dict(type='ImageToTensor', keys=['img']),
    dict(type='Collect', keys=['img']),
]
data = dict(val=dict(pipeline=test_pipeline))
