# Saved the classes as 0, 256 and 512, in 16 bits.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(data_root='lossy_mask/wide_values', ann_dir='masks/train'))  # expect: lossy-mask (warning)
