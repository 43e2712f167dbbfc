# Used the dataset type of mmseg 1.x.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(type='BaseSegDataset'))
