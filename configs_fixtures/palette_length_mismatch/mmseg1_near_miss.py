# Gave no palette at all.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(metainfo=dict(_delete_=True, classes=('background', 'road', 'car'))))
