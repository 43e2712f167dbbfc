# Replaced SGD by AdamW.
_base_ = '../_base_/mmcls0.py'

optimizer = dict(_delete_=True, type='AdamW', lr=0.001)
