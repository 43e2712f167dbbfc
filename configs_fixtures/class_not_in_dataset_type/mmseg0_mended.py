# Used the plain type for classes of their own.
_base_ = '../_base_/mmseg0.py'

data = dict(
    train=dict(type='CustomDataset', img_suffix='.jpg', seg_map_suffix='.png'))
