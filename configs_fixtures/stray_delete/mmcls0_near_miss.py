# Put `_delete_` on a dict that replaces an inherited one, though it need not.
_base_ = '../_base_/mmcls0.py'

model = dict(neck=dict(_delete_=True, type='GlobalAveragePooling'))
