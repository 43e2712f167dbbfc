# Named a missing test set, which training never opens.
_base_ = '../_base_/mmdet2.py'

data = dict(test=dict(ann_file='data/fruit/annotations/test.json'))
