# Gave probabilities that sum to more than 1.
_base_ = '../_base_/mmpretrain1.py'

augments = [dict(type='Mixup', alpha=0.8), dict(type='CutMix', alpha=1.0)]
model = dict(train_cfg=dict(augments=augments, probs=[0.8, 0.5]))  # expect: augment-probabilities
