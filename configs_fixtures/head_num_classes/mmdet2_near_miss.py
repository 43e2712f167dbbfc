# Trained on one of the file's three categories.
_base_ = '../_base_/mmdet2.py'

model = dict(roi_head=dict(bbox_head=dict(num_classes=1)))
data = dict(train=dict(classes=('banana', )), val=dict(classes=('banana', )))
