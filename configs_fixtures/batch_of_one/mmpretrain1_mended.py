# Dropped the last batch, which holds one image.
_base_ = '../_base_/mmpretrain1.py'

model = dict(head=dict(type='StackedLinearClsHead', mid_channels=[16], norm_cfg=dict(type='BN1d')))
train_dataloader = dict(batch_size=5, drop_last=True)
