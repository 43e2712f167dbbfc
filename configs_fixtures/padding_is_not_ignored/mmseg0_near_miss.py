# Changed the head's ignored value, with samples that are never padded.
_base_ = '../_base_/mmseg0.py'

model = dict(decode_head=dict(ignore_index=0))
