# Cut the backbone to three stages, with `strides` and `dilations` left at four entries.
_base_ = '../_base_/mmcls0.py'

backbone = dict(num_stages=3, out_indices=(2, ))  # expect: invalid-argument-value
model = dict(backbone=backbone, head=dict(in_channels=32))
