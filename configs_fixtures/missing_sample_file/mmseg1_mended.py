# Has a mask for every image.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(data_root='data/street'))
