# Pointed the dataset at the folder above the classes.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(dataset=dict(data_prefix='train'))
