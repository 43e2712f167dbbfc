# Wrote Mixup's `alpha` as a whole number.
_base_ = '../_base_/mmpretrain1.py'

model = dict(train_cfg=dict(augments=dict(type='Mixup', alpha=1)))  # expect: invalid-argument-value
