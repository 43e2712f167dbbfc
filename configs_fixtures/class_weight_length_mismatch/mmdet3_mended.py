# Gave the background a weight too, as the last.
_base_ = '../_base_/mmdet3.py'

loss_cls = dict(class_weight=[1.0, 2.0, 1.0, 0.1])
model = dict(roi_head=dict(bbox_head=dict(loss_cls=loss_cls)))
