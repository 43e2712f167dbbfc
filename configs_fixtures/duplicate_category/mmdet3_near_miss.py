# Exported a parent category with a name of its own.
_base_ = '../_base_/mmdet3.py'

fruit = dict(data_root='', data_prefix=dict(img='data/fruit/train'))
train_dataloader = dict(dataset=dict(fruit, ann_file='duplicate_category/parent.json'))
