# The window is as large as the last map.
_base_ = '../_base_/mmpretrain1.py'

model = dict(
    backbone=dict(
        _delete_=True,
        type='SwinTransformer',
        arch=dict(embed_dims=8, depths=[1, 1, 1], num_heads=[1, 1, 1]),
        out_indices=(2, ),
        window_size=4),
    head=dict(in_channels=32))
