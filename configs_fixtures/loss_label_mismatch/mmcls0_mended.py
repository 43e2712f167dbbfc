# Left `use_soft` off.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(loss=dict(use_soft=False)))
