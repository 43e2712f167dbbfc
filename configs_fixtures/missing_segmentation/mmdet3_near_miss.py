# Trained boxes on a file that has only boxes.
_base_ = '../_base_/mmdet3.py'

train_dataloader = dict(dataset=dict(ann_file='../../missing_segmentation/boxes_only.json'))
