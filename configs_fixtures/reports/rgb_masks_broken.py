# Saved the masks with three channels.
# expect: multi-channel-mask
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(data_root='.', img_dir='data/street/images/train', ann_dir='multi_channel_mask/rgb'))
