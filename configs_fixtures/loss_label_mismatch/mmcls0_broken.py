# Turned on `use_soft`, without an augment that makes soft labels.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(loss=dict(use_soft=True)))  # expect: loss-label-mismatch
