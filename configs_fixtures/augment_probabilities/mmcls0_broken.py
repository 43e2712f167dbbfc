# Gave two augments no `prob`, which is 1.0 by default.
_base_ = '../_base_/mmcls0.py'

model = dict(train_cfg=dict(augments=[  # expect: augment-probabilities
    dict(type='BatchMixup', alpha=0.8, num_classes=4),
    dict(type='BatchCutMix', alpha=1.0, num_classes=4)]))
