# Picked the first three of the type's own classes.
_base_ = '../_base_/mmseg1.py'

dataset = dict(type='ADE20KDataset', metainfo=dict(classes=('wall', 'building', 'sky')), reduce_zero_label=False)
train_dataloader = dict(dataset=dataset)
val_dataloader = dict(dataset=dataset)
