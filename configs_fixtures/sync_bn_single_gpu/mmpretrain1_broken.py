# Kept SyncBN, which mmengine converts.
_base_ = '../_base_/mmpretrain1.py'

model = dict(backbone=dict(norm_cfg=dict(type='SyncBN')))  # expect: sync-bn-single-gpu (note)
