# Cropped the image after making it a tensor, which slices the wrong axes.
_base_ = '../_base_/mmcls0.py'

data = dict(val=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='Normalize', mean=[124, 116, 104], std=[58, 57, 57]),
    dict(type='ImageToTensor', keys=['img']),
    dict(type='CenterCrop', crop_size=48),  # expect: misplaced-transform (warning)
    dict(type='Collect', keys=['img'])]))
