# Has a list that starts with the highest label.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(ann_file='label_out_of_range/descending.txt'))
