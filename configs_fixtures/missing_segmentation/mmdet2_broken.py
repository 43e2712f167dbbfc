# Loaded masks from a file that has only boxes.
_base_ = '../_base_/mmdet2.py'

data = dict(train=dict(
    ann_file='missing_segmentation/boxes_only.json',  # expect: missing-segmentation
    pipeline=[
        dict(type='LoadImageFromFile'),
        dict(type='LoadAnnotations', with_bbox=True, with_mask=True),
        dict(type='DefaultFormatBundle'),
        dict(type='Collect', keys=['img', 'gt_bboxes', 'gt_labels'], meta_keys=('img_shape', 'pad_shape'))]))
