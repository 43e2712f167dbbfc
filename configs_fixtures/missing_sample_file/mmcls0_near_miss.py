# Has images that are not in the list.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(ann_file='missing_sample_file/every_other.txt'))
