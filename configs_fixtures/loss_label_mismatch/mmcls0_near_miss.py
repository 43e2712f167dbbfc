# Turned on `use_soft`, with Mixup.
_base_ = '../_base_/mmcls0.py'

model = dict(
    head=dict(loss=dict(use_soft=True)),
    train_cfg=dict(augments=dict(type='BatchMixup', alpha=0.2, num_classes=4)))
