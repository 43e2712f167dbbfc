# Gave the validation classes other colours.
_base_ = '../_base_/mmseg1.py'

val_dataloader = dict(dataset=dict(metainfo=dict(palette=[[0, 0, 0], [255, 0, 0], [0, 255, 0]])))
