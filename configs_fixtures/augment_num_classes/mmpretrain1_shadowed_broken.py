# Gave the model its own data preprocessor, which replaces the one with the class count.
_base_ = '../_base_/mmpretrain1.py'

model = dict(
    data_preprocessor=dict(mean=[127.5] * 3, std=[127.5] * 3),
    train_cfg=dict(augments=dict(type='Mixup', alpha=0.2)))  # expect: augment-num-classes
