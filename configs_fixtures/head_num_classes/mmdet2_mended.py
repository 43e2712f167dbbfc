# Did not count the background.
_base_ = '../_base_/mmdet2.py'

model = dict(roi_head=dict(bbox_head=dict(num_classes=3)))
