# Listed the classes in the order of the file's categories.
_base_ = '../_base_/mmdet3.py'

metainfo = dict(classes=('apple', 'banana', 'cherry'))
train_dataloader = dict(dataset=dict(metainfo=metainfo))
val_dataloader = dict(dataset=dict(metainfo=metainfo))
