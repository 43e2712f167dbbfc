# AdamW is left to its own default decay.
_base_ = '../_base_/mmpretrain1.py'

optim_wrapper = dict(
    optimizer=dict(_delete_=True, type='AdamW', lr=0.001),
    paramwise_cfg=dict(norm_decay_mult=0))  # expect: decay-factor-without-decay
