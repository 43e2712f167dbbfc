# Left a blank line at the end of the list.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(ann_file='malformed_annotation_line/blank_end.txt'))  # expect: malformed-annotation-line
