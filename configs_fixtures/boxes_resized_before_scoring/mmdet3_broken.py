# The validation pipeline was copied from training.
_base_ = '../_base_/mmdet3.py'

test_pipeline = [
    dict(type='LoadImageFromFile'),
    dict(type='LoadAnnotations', with_bbox=True),  # expect: boxes-resized-before-scoring (warning)
    dict(type='Resize', scale=(96, 96), keep_ratio=True),
    dict(type='PackDetInputs'),
]
val_dataloader = dict(dataset=dict(pipeline=test_pipeline))
val_evaluator = dict(_delete_=True, type='VOCMetric', metric='mAP')
