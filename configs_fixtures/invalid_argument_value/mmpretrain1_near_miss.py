# Wrote a loss's weight as a whole number, which nothing checks.
_base_ = '../_base_/mmpretrain1.py'

model = dict(head=dict(loss=dict(loss_weight=1)))
