# Gave the names as one string, which is the path of a file with three.
_base_ = '../_base_/mmseg1.py'

metainfo = dict(classes='data/street/classes.txt')
train_dataloader = dict(dataset=dict(metainfo=metainfo))
val_dataloader = dict(dataset=dict(metainfo=metainfo))
