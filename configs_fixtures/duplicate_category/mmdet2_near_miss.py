# Exported a parent category with a name of its own.
_base_ = '../_base_/mmdet2.py'

data = dict(train=dict(ann_file='duplicate_category/parent.json'))
