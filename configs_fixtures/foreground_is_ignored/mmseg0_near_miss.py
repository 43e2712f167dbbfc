# Has 255 for unlabelled pixels, beside all the classes.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(data_root='mask_value_out_of_range/unlabelled'))
