# Gave `SeesawLoss` the head's class count.
_base_ = '../_base_/mmdet3.py'

model = dict(roi_head=dict(bbox_head=dict(loss_cls=dict(type='SeesawLoss', num_classes=3))))
