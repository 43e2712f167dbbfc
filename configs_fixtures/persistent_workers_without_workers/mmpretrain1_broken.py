# Set the workers to 0 for debugging.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(num_workers=0)  # expect: persistent-workers-without-workers
