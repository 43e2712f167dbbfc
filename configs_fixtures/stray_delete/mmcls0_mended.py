# Put `_delete_` only on the outer dict.
_base_ = '../_base_/mmcls0.py'

loss = dict(type='FocalLoss')
model = dict(head=dict(_delete_=True, type='LinearClsHead', num_classes=4, in_channels=64, loss=loss))
