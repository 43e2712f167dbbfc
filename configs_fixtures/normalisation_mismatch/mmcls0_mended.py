# Both pipelines normalise alike.
_base_ = '../_base_/mmcls0.py'

test_pipeline = [
    dict(type='LoadImageFromFile'),
    dict(type='Resize', size=(64, 64)),
    dict(type='Normalize', mean=[123.675, 116.28, 103.53], std=[58.395, 57.12, 57.375], to_rgb=True),
    dict(type='ImageToTensor', keys=['img']),
    dict(type='Collect', keys=['img']),
]
data = dict(val=dict(pipeline=test_pipeline))
