# A factor on the learning rate needs no decay.
_base_ = '../_base_/mmpretrain1.py'

optim_wrapper = dict(
    optimizer=dict(_delete_=True, type='AdamW', lr=0.001),
    paramwise_cfg=dict(custom_keys=dict(backbone=dict(lr_mult=0.1))))
