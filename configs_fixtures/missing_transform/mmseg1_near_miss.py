# Removed `RandomFlip`, which mmseg 1.x does not need.
_base_ = '../_base_/mmseg1.py'

pipeline = [dict(type='LoadImageFromFile'), dict(type='LoadAnnotations'), dict(type='PackSegInputs')]
train_dataloader = dict(dataset=dict(pipeline=pipeline))
