# Has the value 7 in a mask, and told both heads to ignore it.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(ignore_index=7), auxiliary_head=dict(ignore_index=7))
train_dataloader = dict(dataset=dict(data_root='mask_value_out_of_range/stray'))
