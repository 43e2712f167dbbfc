# Put a dict where the base has None.
_base_ = '../_base_/mmcls0.py'

optimizer_config = dict(grad_clip=dict(max_norm=5))  # expect: merge-conflict
