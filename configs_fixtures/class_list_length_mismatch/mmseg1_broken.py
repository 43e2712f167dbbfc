# Left the background out of the names.
_base_ = '../_base_/mmseg1.py'

metainfo = dict(
    classes=('road', 'car'), palette=[[128, 64, 128], [0, 0, 142]])  # expect: class-list-length-mismatch (warning)
train_dataloader = dict(dataset=dict(metainfo=metainfo))
val_dataloader = dict(dataset=dict(metainfo=metainfo))
