# Named a variable `train_loader`, and passed it on.
_base_ = '../_base_/mmpretrain1.py'

train_loader = dict(batch_size=4)
train_dataloader = train_loader
