# Wrote the validation folders with capitals, which keeps their order.
_base_ = '../_base_/mmcls0.py'

data = dict(val=dict(data_prefix='splits_number_classes_differently/capitals/val'))
