# Set the workers to 0 in mmseg 1.x, where they are not persistent by default.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(num_workers=0)
