# Gave every annotation an id of its own.
_base_ = '../_base_/mmdet2.py'

data = dict(train=dict(ann_file='data/fruit/annotations/train.json'))
