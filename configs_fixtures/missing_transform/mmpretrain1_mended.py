# Ended the pipeline with `PackInputs`.
_base_ = '../_base_/mmpretrain1.py'

pipeline = [dict(type='LoadImageFromFile'), dict(type='PackInputs')]
val_dataloader = dict(dataset=dict(pipeline=pipeline))
