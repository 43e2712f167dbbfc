# Cut the neck to four levels, and left five anchor strides.
_base_ = '../_base_/mmdet2.py'

model = dict(neck=dict(num_outs=4))  # expect: feature-level-mismatch
