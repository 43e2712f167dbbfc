# Asked for the suffix that the images have.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(img_suffix='.jpg'))
