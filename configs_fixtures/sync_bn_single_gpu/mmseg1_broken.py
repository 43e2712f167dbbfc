# Kept SyncBN, which mmengine converts.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(norm_cfg=dict(type='SyncBN')))  # expect: sync-bn-single-gpu (note)
