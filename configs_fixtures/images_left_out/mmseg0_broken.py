# Has one image that ends in ".JPG".
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(data_root='images_left_out/upper_case', img_suffix='.jpg'))  # expect: images-left-out (warning)
