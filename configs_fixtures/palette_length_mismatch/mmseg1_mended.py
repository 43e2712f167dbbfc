# Gave each class a colour.
_base_ = '../_base_/mmseg1.py'

metainfo = dict(palette=[[0, 0, 0], [128, 64, 128], [0, 0, 142]])
train_dataloader = dict(dataset=dict(metainfo=metainfo))
