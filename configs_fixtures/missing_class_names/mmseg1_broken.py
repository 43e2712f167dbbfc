# Gave neither dataset any class names.
_base_ = '../_base_/mmseg1.py'

classes = metainfo = None
train_dataloader = dict(dataset=dict(metainfo=metainfo))
val_dataloader = dict(dataset=dict(metainfo=metainfo))  # expect: missing-class-names
