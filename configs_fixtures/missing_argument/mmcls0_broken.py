# Replaced the head, and did not repeat its `in_channels`.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(_delete_=True, type='LinearClsHead', num_classes=4))  # expect: missing-argument
