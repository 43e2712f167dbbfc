# Counted a head's input from the end.
_base_ = '../_base_/mmseg1.py'

model = dict(auxiliary_head=dict(in_index=-2))
