# Used the plain type for classes of their own.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(
    dataset=dict(type='BaseSegDataset', reduce_zero_label=False))
