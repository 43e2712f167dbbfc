# Kept a public dataset's type for classes of their own.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(
    dataset=dict(type='ADE20KDataset', reduce_zero_label=False))  # expect: class-not-in-dataset-type
