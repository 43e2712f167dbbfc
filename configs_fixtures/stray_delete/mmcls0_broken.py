# Put `_delete_` on a loss inside a head that is replaced already.
_base_ = '../_base_/mmcls0.py'

loss = dict(_delete_=True, type='FocalLoss')  # expect: stray-delete
model = dict(head=dict(_delete_=True, type='LinearClsHead', num_classes=4, in_channels=64, loss=loss))
