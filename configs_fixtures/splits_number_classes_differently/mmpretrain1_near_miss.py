# Wrote the validation folders with capitals, which keeps their order.
_base_ = '../_base_/mmpretrain1.py'

val_dataloader = dict(dataset=dict(data_root='splits_number_classes_differently/capitals'))
