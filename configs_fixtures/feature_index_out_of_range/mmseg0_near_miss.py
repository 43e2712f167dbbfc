# Counted a head's input from the end.
_base_ = '../_base_/mmseg0.py'

model = dict(decode_head=dict(in_index=-1))
