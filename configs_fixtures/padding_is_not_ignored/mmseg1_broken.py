# Changed the head's ignored value, and still pads with 255.
_base_ = '../_base_/mmseg1.py'

model = dict(
    data_preprocessor=dict(size=(96, 96)),
    decode_head=dict(ignore_index=0))  # expect: padding-is-not-ignored
