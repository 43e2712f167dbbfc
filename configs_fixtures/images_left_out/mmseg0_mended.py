# Has only images that end in ".jpg".
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(data_root='data/street', img_suffix='.jpg'))
