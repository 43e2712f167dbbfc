# Set `lazy_init` on the wrapper, which takes it as the dataset does.
_base_ = '../_base_/mmpretrain1.py'

pets = _base_.train_dataloader.dataset
train_dataloader = dict(dataset=dict(_delete_=True, type='RepeatDataset', times=2, dataset=pets, lazy_init=False))
