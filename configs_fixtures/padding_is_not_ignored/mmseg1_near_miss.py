# Changed the head's ignored value, with samples that are never padded.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(ignore_index=0))
