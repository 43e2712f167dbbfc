# Has a box that reaches over the edge of its image.
_base_ = '../_base_/mmdet3.py'

fruit = dict(data_root='', data_prefix=dict(img='data/fruit/train'))
train_dataloader = dict(dataset=dict(fruit, ann_file='dropped_annotations/over_the_edge.json'))
