# Has only the values 0 to 2 in the masks.
_base_ = '../_base_/mmseg0.py'

data = dict(
    train=dict(data_root='data/street', ann_dir='masks/train'))
