# Merged two files without numbering the annotations anew.
_base_ = '../_base_/mmdet2.py'

data = dict(train=dict(ann_file='invalid_coco_file/merged.json'))  # expect: invalid-coco-file
