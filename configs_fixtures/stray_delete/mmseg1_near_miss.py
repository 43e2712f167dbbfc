# Put `_delete_` on a dict that replaces an inherited one, though it need not.
_base_ = '../_base_/mmseg1.py'

model = dict(test_cfg=dict(_delete_=True, mode='whole'))
