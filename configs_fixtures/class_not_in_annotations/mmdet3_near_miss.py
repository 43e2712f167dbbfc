# Left out a category that the annotations have.
_base_ = '../_base_/mmdet3.py'

metainfo = dict(classes=('apple', 'banana'))
model = dict(roi_head=dict(bbox_head=dict(num_classes=2)))
train_dataloader = dict(dataset=dict(metainfo=metainfo))
val_dataloader = dict(dataset=dict(metainfo=metainfo))
