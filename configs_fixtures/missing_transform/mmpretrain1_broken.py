# Left out the step that packs the sample.
_base_ = '../_base_/mmpretrain1.py'

pipeline = [dict(type='LoadImageFromFile')]
val_dataloader = dict(dataset=dict(pipeline=pipeline))  # expect: missing-transform
