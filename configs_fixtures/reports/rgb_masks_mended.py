# Saved the masks with one channel.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(data_root='data/street'))
