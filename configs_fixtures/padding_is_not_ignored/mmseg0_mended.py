# Pads with the head's ignored value.
_base_ = '../_base_/mmseg0.py'

model = dict(decode_head=dict(ignore_index=0))
data = dict(train=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='LoadAnnotations'),
    dict(type='Pad', size=(96, 96), seg_pad_val=0),
    dict(type='Normalize', mean=[124, 116, 104], std=[58, 57, 57]),
    dict(type='DefaultFormatBundle'),
    dict(type='Collect', keys=['img', 'gt_semantic_seg'], meta_keys=())]))
