# Left `iscrowd` out of the training file, where it is optional.
_base_ = '../_base_/mmdet2.py'

data = dict(train=dict(ann_file='invalid_coco_file/no_iscrowd.json'))
