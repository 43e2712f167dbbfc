# Pointed an unnamed dataset at the folder that holds `train` and `val`, which become its classes.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(dataset=dict(data_prefix='', classes=None))  # expect: prefix-too-high (warning)
