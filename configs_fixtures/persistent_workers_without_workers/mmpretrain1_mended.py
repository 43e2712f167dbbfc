# Set the workers to 0, and turned persistent workers off.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(num_workers=0, persistent_workers=False)
