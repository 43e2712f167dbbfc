# Wrapped the dataset, and set its label list on the dataset inside.
_base_ = '../_base_/mmpretrain1.py'

pets = _base_.train_dataloader.dataset
train_dataloader = dict(dataset=dict(
    _delete_=True, type='RepeatDataset', times=2, dataset=dict(pets, ann_file='meta/train.txt')))
