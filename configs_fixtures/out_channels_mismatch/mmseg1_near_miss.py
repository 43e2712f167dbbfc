# Left `out_channels` to follow the number of classes.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(out_channels=None))
