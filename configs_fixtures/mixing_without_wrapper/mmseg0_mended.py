# Put `RandomMosaic` into the pipeline of a `MultiImageMixDataset`.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(
    _delete_=True,
    type='MultiImageMixDataset',
    dataset=dict(
        type='CustomDataset',
        img_dir='data/street/images/train',
        ann_dir='data/street/masks/train',
        classes={{_base_.classes}},
        pipeline=[dict(type='LoadImageFromFile'), dict(type='LoadAnnotations')]),
    pipeline=[
        dict(type='RandomMosaic', prob=1, img_scale=(32, 32)),
        dict(type='Normalize', mean=[124, 116, 104], std=[58, 57, 57]),
        dict(type='DefaultFormatBundle'),
        dict(type='Collect', keys=['img', 'gt_semantic_seg'], meta_keys=())]))
