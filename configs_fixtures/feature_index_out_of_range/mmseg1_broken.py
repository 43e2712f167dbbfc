# Counted the four outputs from 1.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(in_index=4))  # expect: feature-index-out-of-range
