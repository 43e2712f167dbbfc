# Replaced the head, with all that it needs.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(_delete_=True, type='FCNHead', in_channels=64, channels=16, num_classes=3))
