# Wrote the key in lower case.
_base_ = '../_base_/mmseg1.py'

metainfo = dict(_delete_=True, classes=('background', 'road', 'car'))
val_dataloader = dict(dataset=dict(metainfo=metainfo))
