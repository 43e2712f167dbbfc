# Kept `RandomFlip`, with a probability of 0.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='LoadAnnotations'),
    dict(type='RandomFlip', prob=0.0),
    dict(type='Normalize', mean=[127.5] * 3, std=[127.5] * 3),
    dict(type='DefaultFormatBundle'),
    dict(type='Collect', keys=['img', 'gt_semantic_seg'])]))
