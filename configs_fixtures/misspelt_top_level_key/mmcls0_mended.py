# Wrote `optimizer`.
_base_ = '../_base_/mmcls0.py'

optimizer = dict(lr=0.001)
