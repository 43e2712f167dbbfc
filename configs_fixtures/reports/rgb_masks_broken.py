# Saved the masks with three channels.
# expect: multi-channel-mask
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(data_root='multi_channel_mask/rgb'))
