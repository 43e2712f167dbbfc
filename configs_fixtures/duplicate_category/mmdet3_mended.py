# Exported one category for each class.
_base_ = '../_base_/mmdet3.py'

fruit = dict(data_root='', data_prefix=dict(img='data/fruit/train'))
train_dataloader = dict(
    dataset=dict(fruit, ann_file='data/fruit/annotations/train.json'))
