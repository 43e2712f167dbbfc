# Deleted an image that is still in the list.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(ann_file='missing_sample_file/deleted_image.txt'))  # expect: missing-sample-file
