# Saved black and white masks, with 255 for the foreground.
_base_ = '../_base_/mmseg1.py'

metainfo = dict(classes=('background', 'car'), palette=[[0, 0, 0], [0, 0, 142]])
cars = dict(data_root='foreground_is_ignored/zero_255', metainfo=metainfo)  # expect: foreground-is-ignored (warning)
model = dict(decode_head=dict(num_classes=2), auxiliary_head=dict(num_classes=2))
train_dataloader = dict(dataset=cars)
val_dataloader = dict(dataset=cars)
