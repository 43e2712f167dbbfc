# Wrote `False` without quotes.
_base_ = '../_base_/mmpretrain1.py'

model = dict(backbone=dict(norm_eval=False))
