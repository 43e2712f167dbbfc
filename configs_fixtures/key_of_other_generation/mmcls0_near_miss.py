# Set `train_cfg` inside the model, where both generations have it.
_base_ = '../_base_/mmcls0.py'

model = dict(train_cfg=None)
