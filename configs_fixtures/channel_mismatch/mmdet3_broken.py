# Dropped the backbone's first output, and left it in the neck.
_base_ = '../_base_/mmdet3.py'

model = dict(backbone=dict(out_indices=(1, 2, 3)))  # expect: channel-mismatch
