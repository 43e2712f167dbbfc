# Kept the type `ImageNet`, with four names of their own.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(dataset=dict(type='ImageNet'))
val_dataloader = dict(dataset=dict(type='ImageNet'))
