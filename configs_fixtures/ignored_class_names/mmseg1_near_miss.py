# Kept the key in capitals beside the one that is read.
_base_ = '../_base_/mmseg1.py'

val_dataloader = dict(dataset=dict(metainfo=dict(CLASSES=('background', 'road', 'car'))))
