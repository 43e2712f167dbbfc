# Resized the images to one size.
_base_ = '../_base_/mmpretrain1.py'

pipeline = [dict(type='LoadImageFromFile'), dict(type='Resize', scale=(64, 64)), dict(type='PackInputs')]
train_dataloader = dict(
    dataset=dict(data_root='image_sizes_differ/mixed', pipeline=pipeline))
