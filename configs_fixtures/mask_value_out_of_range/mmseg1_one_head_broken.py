# Told only the decode head to ignore the value 7.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(ignore_index=7))
train_dataloader = dict(dataset=dict(data_root='mask_value_out_of_range/stray'))  # expect: mask-value-out-of-range
