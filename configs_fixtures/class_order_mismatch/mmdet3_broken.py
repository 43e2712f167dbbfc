# Listed the classes in another order than the file's categories.
_base_ = '../_base_/mmdet3.py'

metainfo = dict(classes=('cherry', 'apple', 'banana'))  # expect: class-order-mismatch (warning)
train_dataloader = dict(dataset=dict(metainfo=metainfo))
val_dataloader = dict(dataset=dict(metainfo=metainfo))
