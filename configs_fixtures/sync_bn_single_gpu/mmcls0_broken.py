# Kept SyncBN from a config for eight GPUs.
_base_ = '../_base_/mmcls0.py'

model = dict(backbone=dict(norm_cfg=dict(type='SyncBN')))  # expect: sync-bn-single-gpu
