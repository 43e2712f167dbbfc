# Gave the box head the data's three classes.
_base_ = '../_base_/mmdet3.py'

model = dict(roi_head=dict(bbox_head=dict(num_classes=3)))
