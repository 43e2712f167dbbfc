# Named the background too.
_base_ = '../_base_/mmseg1.py'

metainfo = dict(
    classes=('background', 'road', 'car'), palette=[[0, 0, 0], [128, 64, 128], [0, 0, 142]])
train_dataloader = dict(dataset=dict(metainfo=metainfo))
val_dataloader = dict(dataset=dict(metainfo=metainfo))
