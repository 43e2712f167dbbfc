# Returned two stages, and still counted the heads' inputs by stage.
_base_ = '../_base_/mmseg0.py'

model = dict(
    backbone=dict(out_indices=(2, 3)),
    decode_head=dict(in_index=3),  # expect: feature-index-out-of-range
    auxiliary_head=dict(in_index=0))
