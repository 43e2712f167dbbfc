# Has trailing spaces and Windows line ends in the list.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(ann_file='malformed_annotation_line/windows.txt'))
