# Removed `RandomFlip`, and told `Collect` not to read `flip`.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='LoadAnnotations'),
    dict(type='Normalize', mean=[127.5] * 3, std=[127.5] * 3),
    dict(type='DefaultFormatBundle'),
    dict(type='Collect', keys=['img', 'gt_semantic_seg'], meta_keys=('filename', ))]))
