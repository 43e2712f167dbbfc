# Took regions from three of the five levels.
_base_ = '../_base_/mmdet2.py'

model = dict(roi_head=dict(bbox_roi_extractor=dict(featmap_strides=[4, 8, 16])))
