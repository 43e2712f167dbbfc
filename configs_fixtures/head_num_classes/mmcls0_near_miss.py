# Set the count on a backbone that has its own classifier, under a head that has none.
_base_ = '../_base_/mmcls0.py'

model = dict(
    backbone=dict(_delete_=True, type='LeNet5', num_classes=4),
    neck=None,
    head=dict(_delete_=True, type='ClsHead'))
loading = [
    dict(type='LoadImageFromFile', color_type='grayscale', to_float32=True),
    dict(type='Resize', size=(32, 32)),
    dict(type='ImageToTensor', keys=['img']),
]
data = dict(
    train=dict(pipeline=[*loading, dict(type='Collect', keys=['img', 'gt_label'])]),
    val=dict(pipeline=[*loading, dict(type='Collect', keys=['img'])]))
