# Left a last batch of one in validation, where BatchNorm takes no statistics.
_base_ = '../_base_/mmpretrain1.py'

model = dict(head=dict(type='StackedLinearClsHead', mid_channels=[16], norm_cfg=dict(type='BN1d')))
val_dataloader = dict(batch_size=7)
