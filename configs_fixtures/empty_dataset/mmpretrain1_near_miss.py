# Made the batch larger than the dataset, and kept short batches.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(batch_size=32)
