# Gave three classes one output.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(out_channels=1))  # expect: out-channels-mismatch
