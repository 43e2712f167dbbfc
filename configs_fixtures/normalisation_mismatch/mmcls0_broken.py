# The validation pipeline comes from a Caffe recipe.
_base_ = '../_base_/mmcls0.py'

test_pipeline = [
    dict(type='LoadImageFromFile'),
    dict(type='Resize', size=(64, 64)),
    dict(type='Normalize', mean=[104, 116, 124], std=[1, 1, 1]),  # expect: normalisation-mismatch (warning)
    dict(type='ImageToTensor', keys=['img']),
    dict(type='Collect', keys=['img']),
]
data = dict(val=dict(pipeline=test_pipeline))
