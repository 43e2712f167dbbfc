# Named a class twice.
_base_ = '../_base_/mmseg1.py'

metainfo = dict(classes=('background', 'road', 'road'))  # expect: duplicate-class-name (warning)
train_dataloader = dict(dataset=dict(metainfo=metainfo))
val_dataloader = dict(dataset=dict(metainfo=metainfo))
