# Replaced the head, and did not repeat its `channels`.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(_delete_=True, type='FCNHead', in_channels=64, num_classes=3))  # expect: missing-argument
