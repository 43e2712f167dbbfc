# Left COCO's 80 classes in the box head.
_base_ = '../_base_/mmdet3.py'

model = dict(roi_head=dict(bbox_head=dict(num_classes=80)))  # expect: head-num-classes
