# Gave a box head no weight for the background.
_base_ = '../_base_/mmdet2.py'

loss_cls = dict(class_weight=[1.0, 2.0, 1.0])  # expect: class-weight-length-mismatch
model = dict(roi_head=dict(bbox_head=dict(loss_cls=loss_cls)))
