# Separated names and labels with tabs.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(ann_file='malformed_annotation_line/tabs.txt'))  # expect: malformed-annotation-line
