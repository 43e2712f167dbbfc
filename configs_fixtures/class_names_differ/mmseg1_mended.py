# Listed the validation classes as the training classes.
_base_ = '../_base_/mmseg1.py'

metainfo = dict(classes=('background', 'road', 'car'))
val_dataloader = dict(dataset=dict(metainfo=metainfo))
