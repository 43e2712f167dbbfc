# Has four pixels of value 7 in one mask.
_base_ = '../_base_/mmseg0.py'

data = dict(
    train=dict(data_root='mask_value_out_of_range/stray', ann_dir='masks/train'))  # expect: mask-value-out-of-range
