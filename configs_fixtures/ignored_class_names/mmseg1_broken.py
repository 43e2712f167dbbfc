# Wrote the key in capitals, as mmseg 0.x named its attribute.
_base_ = '../_base_/mmseg1.py'

metainfo = dict(_delete_=True, CLASSES=('background', 'road', 'car'))  # expect: ignored-class-names
val_dataloader = dict(dataset=dict(metainfo=metainfo))
