# Has four pixels of value 7 in one mask.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(data_root='mask_value_out_of_range/stray'))  # expect: mask-value-out-of-range
