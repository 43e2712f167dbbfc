# Removed the crop, with images that all have one size.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(dataset=dict(pipeline=[dict(type='LoadImageFromFile'), dict(type='PackInputs')]))
