# Kept SyncBN, and launches on two GPUs.
# gpus: 2
# not trained: SyncBN needs GPUs
_base_ = '../_base_/mmcls0.py'

model = dict(backbone=dict(norm_cfg=dict(type='SyncBN')))
