# Took `out_channels` for the head's width.
_base_ = '../_base_/mmseg0.py'

model = dict(decode_head=dict(out_channels=16))  # expect: out-channels-mismatch
