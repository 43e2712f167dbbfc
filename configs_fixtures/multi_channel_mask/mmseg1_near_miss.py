# Saved the masks with a palette, so that they only look coloured.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(data_root='multi_channel_mask/palette'))
