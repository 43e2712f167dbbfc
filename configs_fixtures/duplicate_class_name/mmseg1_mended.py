# Gave each class a name of its own.
_base_ = '../_base_/mmseg1.py'

metainfo = dict(classes=('background', 'road', 'car'))
train_dataloader = dict(dataset=dict(metainfo=metainfo))
val_dataloader = dict(dataset=dict(metainfo=metainfo))
