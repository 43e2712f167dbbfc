# Set `norm_cfg`, and passed it on.
_base_ = '../_base_/mmcls0.py'

norm_cfg = dict(type='GN', num_groups=4)
model = dict(backbone=dict(norm_cfg=norm_cfg))
