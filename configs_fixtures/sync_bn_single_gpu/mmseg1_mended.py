# Changed to plain BN for one GPU.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(norm_cfg=dict(type='BN')))
