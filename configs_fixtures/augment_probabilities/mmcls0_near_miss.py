# Gave probabilities that sum to less than 1, so that some batches stay unmixed.
_base_ = '../_base_/mmcls0.py'

model = dict(train_cfg=dict(augments=[
    dict(type='BatchMixup', alpha=0.8, num_classes=4, prob=0.3),
    dict(type='BatchCutMix', alpha=1.0, num_classes=4, prob=0.3)]))
