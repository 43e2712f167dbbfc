# Gave both datasets the class names.
_base_ = '../_base_/mmseg1.py'

metainfo = dict(classes=('background', 'road', 'car'))
train_dataloader = dict(dataset=dict(metainfo=metainfo))
val_dataloader = dict(dataset=dict(metainfo=metainfo))
