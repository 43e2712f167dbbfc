# Listed the images in a split file.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(split='splits/train.txt'))
