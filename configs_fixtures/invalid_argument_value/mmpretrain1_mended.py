# Wrote Mixup's `alpha` as a float.
_base_ = '../_base_/mmpretrain1.py'

model = dict(train_cfg=dict(augments=dict(type='Mixup', alpha=1.0)))
