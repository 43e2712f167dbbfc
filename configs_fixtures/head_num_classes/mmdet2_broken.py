# Counted the background, which `NumClassCheckHook` refuses.
_base_ = '../_base_/mmdet2.py'

model = dict(roi_head=dict(bbox_head=dict(num_classes=4)))  # expect: head-num-classes
