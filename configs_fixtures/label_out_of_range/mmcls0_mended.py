# Numbered the four classes from 0 to 3.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(ann_file='data/pets/meta/train.txt'))
