# `save_best` keeps its 2.x spelling.
_base_ = '../_base_/mmdet3.py'

default_hooks = dict(checkpoint=dict(save_best='bbox_mAP'))  # expect: unknown-metric-key
