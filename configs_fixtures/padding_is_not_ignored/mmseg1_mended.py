# Pads with the head's ignored value.
_base_ = '../_base_/mmseg1.py'

model = dict(
    data_preprocessor=dict(size=(96, 96), seg_pad_val=0),
    decode_head=dict(ignore_index=0))
