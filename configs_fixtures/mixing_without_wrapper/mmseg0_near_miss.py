# Left `RandomMosaic` in a plain dataset's pipeline, with a probability of 0.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='LoadAnnotations'),
    dict(type='RandomMosaic', prob=0, img_scale=(32, 32)),
    dict(type='Normalize', mean=[127.5] * 3, std=[127.5] * 3),
    dict(type='DefaultFormatBundle'),
    dict(type='Collect', keys=['img', 'gt_semantic_seg'], meta_keys=())]))
