# Wrote the names as the annotations do.
_base_ = '../_base_/mmdet2.py'

classes = ('apple', 'banana', 'cherry')
data = dict(train=dict(classes=classes), val=dict(classes=classes))
