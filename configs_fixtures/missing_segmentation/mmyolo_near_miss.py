# mmyolo's own loader leaves out an object that has no mask.
_base_ = '../_base_/mmyolo.py'

fruit = _base_.train_dataloader.dataset
fruit.pipeline = [
    dict(type='LoadImageFromFile'),
    dict(type='LoadAnnotations', with_bbox=True, with_mask=True, mask2bbox=True),
    dict(type='RemoveDataElement', keys=['gt_masks']),
    dict(type='mmdet.Resize', scale=(64, 64)),
    dict(type='mmdet.PackDetInputs'),
]
fruit.ann_file = '../../missing_segmentation/boxes_only.json'
