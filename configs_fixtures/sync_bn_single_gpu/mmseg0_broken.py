# Kept SyncBN, which only the stock tools/train.py converts.
_base_ = '../_base_/mmseg0.py'

model = dict(backbone=dict(norm_cfg=dict(type='SyncBN')))  # expect: sync-bn-single-gpu (warning)
