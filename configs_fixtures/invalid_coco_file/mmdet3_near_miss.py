# Left `iscrowd` out of the training file, where it is optional.
_base_ = '../_base_/mmdet3.py'

fruit = dict(data_root='', data_prefix=dict(img='data/fruit/train'))
train_dataloader = dict(dataset=dict(fruit, ann_file='invalid_coco_file/no_iscrowd.json'))
