# Wrote a single class without a comma, which mmdet 3.x takes letter by letter.
_base_ = '../_base_/mmdet3.py'

metainfo = dict(classes=('apple'))  # expect: missing-comma (warning)
model = dict(roi_head=dict(bbox_head=dict(num_classes=1)))
train_dataloader = dict(dataset=dict(metainfo=metainfo))
val_dataloader = dict(dataset=dict(metainfo=metainfo))
