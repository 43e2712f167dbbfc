# The third stage of this Swin gets a 4x4 map, and has a 7x7 window.
# expect: input-size-mismatch
_base_ = '../_base_/mmpretrain1.py'

model = dict(
    backbone=dict(
        _delete_=True,
        type='SwinTransformer',
        arch=dict(embed_dims=8, depths=[1, 1, 1], num_heads=[1, 1, 1]),
        out_indices=(2, )),
    head=dict(in_channels=32))
