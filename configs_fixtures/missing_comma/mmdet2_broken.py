# Wrote a single class in brackets, without a comma.
_base_ = '../_base_/mmdet2.py'

classes = ('apple')  # expect: missing-comma
model = dict(roi_head=dict(bbox_head=dict(num_classes=1)))
data = dict(train=dict(classes=classes), val=dict(classes=classes))
