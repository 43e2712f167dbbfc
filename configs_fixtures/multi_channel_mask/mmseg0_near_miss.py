# Saved the masks with a palette, so that they only look coloured.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(data_root='multi_channel_mask/palette'))
