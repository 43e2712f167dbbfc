# Exported a parent category that is named like a class.
_base_ = '../_base_/mmdet3.py'

fruit = dict(data_root='', data_prefix=dict(img='data/fruit/train'))
train_dataloader = dict(
    dataset=dict(fruit, ann_file='duplicate_category/parent_like_class.json'))  # expect: duplicate-category (warning)
