# Set `out_channels` to the number of classes.
_base_ = '../_base_/mmseg0.py'

model = dict(decode_head=dict(out_channels=3))
