# Trained boxes on a file that has only boxes.
_base_ = '../_base_/mmdet2.py'

data = dict(train=dict(ann_file='missing_segmentation/boxes_only.json'))
