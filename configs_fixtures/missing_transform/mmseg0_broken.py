# Removed `RandomFlip`, whose `flip` is read by `Collect`.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(pipeline=[  # expect: missing-transform
    dict(type='LoadImageFromFile'),
    dict(type='LoadAnnotations'),
    dict(type='Normalize', mean=[127.5] * 3, std=[127.5] * 3),
    dict(type='DefaultFormatBundle'),
    dict(type='Collect', keys=['img', 'gt_semantic_seg'])]))
