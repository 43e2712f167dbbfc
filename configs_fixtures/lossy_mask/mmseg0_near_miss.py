# Saved the classes as 0, 1 and 2, in 16 bits.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(data_root='lossy_mask/sixteen_bit'))
