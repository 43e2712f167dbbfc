# Listed a single sample of one class.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(ann_file='class_without_samples/one_fish.txt'))
