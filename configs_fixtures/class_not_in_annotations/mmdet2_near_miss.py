# Left out a category that the annotations have.
_base_ = '../_base_/mmdet2.py'

classes = ('apple', 'banana')
model = dict(roi_head=dict(bbox_head=dict(num_classes=2)))
data = dict(train=dict(classes=classes), val=dict(classes=classes))
