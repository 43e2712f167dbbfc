# Saved the masks with 1 for the foreground.
_base_ = '../_base_/mmseg1.py'

metainfo = dict(classes=('background', 'car'), palette=[[0, 0, 0], [0, 0, 142]])
cars = dict(data_root='foreground_is_ignored/zero_one', metainfo=metainfo)
model = dict(decode_head=dict(num_classes=2), auxiliary_head=dict(num_classes=2))
train_dataloader = dict(dataset=cars)
val_dataloader = dict(dataset=cars)
