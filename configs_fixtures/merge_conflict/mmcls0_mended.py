# Replaced the None with `_delete_`.
_base_ = '../_base_/mmcls0.py'

optimizer_config = dict(grad_clip=dict(_delete_=True, max_norm=5))
