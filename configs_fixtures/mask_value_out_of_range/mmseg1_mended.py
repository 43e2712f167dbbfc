# Has only the values 0 to 2 in the masks.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(data_root='data/street'))
