# The key has the metric's prefix.
_base_ = '../_base_/mmdet3.py'

default_hooks = dict(checkpoint=dict(save_best='coco/bbox_mAP'))
