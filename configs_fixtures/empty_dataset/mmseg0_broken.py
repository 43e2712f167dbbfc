# Asked for PNG images in a folder of JPEG images.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(img_suffix='.png'))  # expect: empty-dataset
