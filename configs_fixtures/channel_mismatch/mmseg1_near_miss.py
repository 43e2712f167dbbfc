# Gave a head the summed width of the outputs that it concatenates.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(in_channels=[32, 64], in_index=[2, 3], input_transform='resize_concat'))
