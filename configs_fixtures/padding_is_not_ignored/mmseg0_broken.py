# Changed the head's ignored value, and still pads with 255.
_base_ = '../_base_/mmseg0.py'

model = dict(decode_head=dict(ignore_index=0))  # expect: padding-is-not-ignored
data = dict(train=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='LoadAnnotations'),
    dict(type='Pad', size=(96, 96)),
    dict(type='Normalize', mean=[124, 116, 104], std=[58, 57, 57]),
    dict(type='DefaultFormatBundle'),
    dict(type='Collect', keys=['img', 'gt_semantic_seg'], meta_keys=())]))
