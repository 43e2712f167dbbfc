# Gave the background no colour.
_base_ = '../_base_/mmseg1.py'

metainfo = dict(palette=[[128, 64, 128], [0, 0, 142]])  # expect: palette-length-mismatch
train_dataloader = dict(dataset=dict(metainfo=metainfo))
