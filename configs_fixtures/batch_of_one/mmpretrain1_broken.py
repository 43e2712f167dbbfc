# Trained a head with BatchNorm on 16 images in batches of five.
_base_ = '../_base_/mmpretrain1.py'

model = dict(head=dict(type='StackedLinearClsHead', mid_channels=[16], norm_cfg=dict(type='BN1d')))
train_dataloader = dict(batch_size=5)  # expect: batch-of-one
