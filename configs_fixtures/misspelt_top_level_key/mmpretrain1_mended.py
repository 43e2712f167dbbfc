# Wrote `train_dataloader`.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(batch_size=4)
