# Saved the masks with one channel.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(data_root='.', img_dir='data/street/images/train', ann_dir='data/street/masks/train'))
