# Changed to plain BN for one GPU.
_base_ = '../_base_/mmseg0.py'

norm_cfg = dict(type='BN', requires_grad=True)
model = dict(backbone=dict(norm_cfg=norm_cfg), decode_head=dict(norm_cfg=norm_cfg))
