# Gave two classes the same colour.
_base_ = '../_base_/mmseg1.py'

metainfo = dict(palette=[[0, 0, 0], [0, 0, 142], [0, 0, 142]])
train_dataloader = dict(dataset=dict(metainfo=metainfo))
val_dataloader = dict(dataset=dict(metainfo=metainfo))
