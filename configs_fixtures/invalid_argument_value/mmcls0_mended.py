# Cut the backbone, its `strides` and its `dilations` to three stages.
_base_ = '../_base_/mmcls0.py'

backbone = dict(num_stages=3, out_indices=(2, ), strides=(1, 2, 2), dilations=(1, 1, 1))
model = dict(backbone=backbone, head=dict(in_channels=32))
