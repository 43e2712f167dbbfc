# Gave SyncBN to a box head that has no convolutions, and never builds it.
_base_ = '../_base_/mmdet3.py'

model = dict(roi_head=dict(bbox_head=dict(norm_cfg=dict(type='SyncBN'))))
