# Gave the box head one class too few, so the last is taken for background.
_base_ = '../_base_/mmdet3.py'

model = dict(roi_head=dict(bbox_head=dict(num_classes=2)))  # expect: head-num-classes (warning)
