# Gave neither dataset any class names.
_base_ = '../_base_/mmseg0.py'

classes = None
data = dict(train=dict(classes=classes), val=dict(classes=classes))  # expect: missing-class-names
