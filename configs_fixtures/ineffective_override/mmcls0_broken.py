# Set `norm_cfg`, which the base has put into the model already.
_base_ = '../_base_/mmcls0.py'

norm_cfg = dict(type='GN', num_groups=4)  # expect: ineffective-override (warning)
