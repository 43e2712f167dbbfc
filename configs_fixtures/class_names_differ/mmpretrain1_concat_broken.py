# Concatenated two datasets that name a class differently.
_base_ = '../_base_/mmpretrain1.py'

pets = _base_.train_dataloader.dataset
more_pets = dict(pets, classes=['bird', 'cat', 'dog', 'goldfish'])  # expect: class-names-differ
train_dataloader = dict(dataset=dict(_delete_=True, type='ConcatDataset', datasets=[pets, more_pets]))
