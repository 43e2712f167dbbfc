# Made the batch larger than the dataset, and dropped short batches.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(batch_size=32, drop_last=True)  # expect: empty-dataset (warning)
