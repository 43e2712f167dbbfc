# This checkpoint knows its epoch.
_base_ = '../_base_/mmpretrain1.py'

load_from = 'data/weights/epoch_1.pth'
resume = True
train_cfg = dict(max_epochs=2)
