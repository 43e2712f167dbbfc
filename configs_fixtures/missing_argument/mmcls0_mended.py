# Replaced the head, with all that it needs.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(_delete_=True, type='LinearClsHead', num_classes=4, in_channels=64))
