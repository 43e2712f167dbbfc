# Saved the masks as PNG.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(data_root='data/street', seg_map_suffix='.png'))
