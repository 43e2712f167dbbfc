# Counted the four outputs from 0.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(in_index=3))
