# Counted the heads' inputs among the outputs that are returned.
_base_ = '../_base_/mmseg0.py'

model = dict(
    backbone=dict(out_indices=(2, 3)),
    decode_head=dict(in_index=1),
    auxiliary_head=dict(in_index=0))
