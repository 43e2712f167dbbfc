# Has a box that reaches over the edge of its image.
_base_ = '../_base_/mmdet2.py'

data = dict(train=dict(ann_file='dropped_annotations/over_the_edge.json'))
