# Switched the mask head off, and loaded no masks.
_base_ = '../_base_/mmdet3.py'

model = dict(roi_head=dict(mask_head=None))
