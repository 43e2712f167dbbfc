# Numbered the four classes from 1 to 4.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(ann_file='label_out_of_range/from_one.txt'))  # expect: label-out-of-range
