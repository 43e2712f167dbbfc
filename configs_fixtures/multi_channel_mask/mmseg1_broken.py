# Saved the masks with three equal channels.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(data_root='multi_channel_mask/rgb'))  # expect: multi-channel-mask
