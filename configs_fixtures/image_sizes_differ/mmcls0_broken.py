# Resized only the shorter side, of images that differ in shape.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(data_prefix='image_sizes_differ/mixed/train', pipeline=[  # expect: image-sizes-differ
    dict(type='LoadImageFromFile', to_float32=True),
    dict(type='Resize', size=(64, -1)),
    dict(type='ImageToTensor', keys=['img']),
    dict(type='Collect', keys=['img', 'gt_label'])]))
