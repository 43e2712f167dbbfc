# Kept SyncBN on one GPU. The stock tools/train.py converts it, but the reporter's own script did not.
# expect: sync-bn-single-gpu (warning)
_base_ = '../_base_/mmseg0.py'

norm_cfg = dict(type='SyncBN', requires_grad=True)
model = dict(backbone=dict(norm_cfg=norm_cfg), decode_head=dict(norm_cfg=norm_cfg))
