# Set the flag on the transform for training, and on the dataset for validation.
_base_ = '../_base_/mmseg0.py'

pipeline = [
    dict(type='LoadImageFromFile'),
    dict(type='LoadAnnotations', reduce_zero_label=True),
    dict(type='Normalize', mean=[124, 116, 104], std=[58, 57, 57]),
    dict(type='DefaultFormatBundle'),
    dict(type='Collect', keys=['img', 'gt_semantic_seg'], meta_keys=())]
data = dict(
    train=dict(data_root='reduce_zero_label_mismatch/from_one', pipeline=pipeline),
    val=dict(data_root='reduce_zero_label_mismatch/from_one', reduce_zero_label=True))
