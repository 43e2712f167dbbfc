# Kept SyncBN, frozen with `norm_eval`.
_base_ = '../_base_/mmdet2.py'

model = dict(backbone=dict(norm_cfg=dict(type='SyncBN'), norm_eval=True))  # expect: sync-bn-single-gpu
