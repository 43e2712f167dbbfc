# Gave no probabilities, so that both augments are equally likely.
_base_ = '../_base_/mmpretrain1.py'

model = dict(train_cfg=dict(augments=[dict(type='Mixup', alpha=0.8), dict(type='CutMix', alpha=1.0)]))
