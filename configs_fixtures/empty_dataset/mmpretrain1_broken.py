# Pointed the dataset at the folder of one class.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(dataset=dict(data_prefix='train/cat'))  # expect: empty-dataset
