# Changed to `SeesawLoss`, which has the 1,203 classes of LVIS by default.
_base_ = '../_base_/mmdet3.py'

model = dict(roi_head=dict(bbox_head=dict(loss_cls=dict(type='SeesawLoss'))))  # expect: loss-num-classes
