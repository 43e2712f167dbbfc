# Wrote a name with a capital that the annotations do not have.
_base_ = '../_base_/mmdet2.py'

classes = ('apple', 'banana', 'Cherry')  # expect: class-not-in-annotations
data = dict(train=dict(classes=classes), val=dict(classes=classes))
