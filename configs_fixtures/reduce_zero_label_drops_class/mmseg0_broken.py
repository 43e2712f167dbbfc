# Copied `reduce_zero_label` from ADE20K, although 0 is the background.
_base_ = '../_base_/mmseg0.py'

pipeline = [
    dict(type='LoadImageFromFile'),
    dict(type='LoadAnnotations', reduce_zero_label=True),  # expect: reduce-zero-label-drops-class (warning)
    dict(type='Normalize', mean=[124, 116, 104], std=[58, 57, 57]),
    dict(type='DefaultFormatBundle'),
    dict(type='Collect', keys=['img', 'gt_semantic_seg'], meta_keys=())]
data = dict(train=dict(pipeline=pipeline), val=dict(reduce_zero_label=True))
