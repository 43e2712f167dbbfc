# Gave the backbone one channel, and loaded the images with one.
_base_ = '../_base_/mmcls0.py'

model = dict(backbone=dict(in_channels=1))
loading = [
    dict(type='LoadImageFromFile', color_type='grayscale', to_float32=True),
    dict(type='ImageToTensor', keys=['img']),
]
data = dict(
    train=dict(pipeline=[*loading, dict(type='Collect', keys=['img', 'gt_label'])]),
    val=dict(pipeline=[*loading, dict(type='Collect', keys=['img'])]))
