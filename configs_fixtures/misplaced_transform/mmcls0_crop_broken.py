# Cropped the image after making it a tensor, which slices the wrong axes.
_base_ = '../_base_/mmcls0.py'

data = dict(val=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='Normalize', mean=[127.5] * 3, std=[127.5] * 3),
    dict(type='ImageToTensor', keys=['img']),
    dict(type='CenterCrop', crop_size=48),  # expect: misplaced-transform (warning)
    dict(type='Collect', keys=['img'])]))
