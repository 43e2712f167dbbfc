# Saved the masks with three equal channels.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(data_root='multi_channel_mask/rgb', ann_dir='masks/train'))  # expect: multi-channel-mask
