# Kept `RandomFlip`, with a probability of 0.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='LoadAnnotations'),
    dict(type='RandomFlip', prob=0.0),
    dict(type='Normalize', mean=[124, 116, 104], std=[58, 57, 57]),
    dict(type='DefaultFormatBundle'),
    dict(type='Collect', keys=['img', 'gt_semantic_seg'])]))
