# Exported a parent category that is named like a class.
_base_ = '../_base_/mmdet2.py'

data = dict(train=dict(ann_file='duplicate_category/parent_like_class.json'))  # expect: duplicate-category (warning)
