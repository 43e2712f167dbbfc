# Saved the list with a byte order mark.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(ann_file='malformed_annotation_line/bom.txt'))  # expect: malformed-annotation-line
