# Saved the masks with one channel.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(data_root='data/street'))
