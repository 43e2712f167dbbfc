# Left `reduce_zero_label` off for validation, as for training.
_base_ = '../_base_/mmseg0.py'

data = dict(val=dict(reduce_zero_label=False))
