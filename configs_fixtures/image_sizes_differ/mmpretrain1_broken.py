# Removed the crop, with images of different sizes.
_base_ = '../_base_/mmpretrain1.py'

pipeline = [dict(type='LoadImageFromFile'), dict(type='PackInputs')]
train_dataloader = dict(
    dataset=dict(data_root='image_sizes_differ/mixed', pipeline=pipeline))  # expect: image-sizes-differ
