# Shared the probability between the two augments.
_base_ = '../_base_/mmcls0.py'

model = dict(train_cfg=dict(augments=[
    dict(type='BatchMixup', alpha=0.8, num_classes=4, prob=0.5),
    dict(type='BatchCutMix', alpha=1.0, num_classes=4, prob=0.5)]))
