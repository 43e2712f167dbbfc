# Saved the classes as 0, 1 and 2.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(data_root='data/street', ann_dir='masks/train'))
