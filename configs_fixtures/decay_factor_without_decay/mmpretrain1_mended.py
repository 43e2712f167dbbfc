# The decay is stated.
_base_ = '../_base_/mmpretrain1.py'

optim_wrapper = dict(
    optimizer=dict(_delete_=True, type='AdamW', lr=0.001, weight_decay=0.01),
    paramwise_cfg=dict(norm_decay_mult=0))
