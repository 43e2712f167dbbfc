# Has only class folders.
_base_ = '../_base_/mmpretrain1.py'

val_dataloader = dict(dataset=dict(
    data_root='data/pets', data_prefix='val', classes=None))
