# Gave the head an argument that only its parent class names.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(dropout_ratio=0.2))
