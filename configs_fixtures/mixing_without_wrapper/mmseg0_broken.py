# Put `RandomMosaic` into the pipeline of a plain dataset.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='LoadAnnotations'),
    dict(type='RandomMosaic', prob=1, img_scale=(32, 32)),  # expect: mixing-without-wrapper
    dict(type='Normalize', mean=[124, 116, 104], std=[58, 57, 57]),
    dict(type='DefaultFormatBundle'),
    dict(type='Collect', keys=['img', 'gt_semantic_seg'], meta_keys=())]))
