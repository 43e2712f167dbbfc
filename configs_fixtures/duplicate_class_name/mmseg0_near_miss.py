# Gave two classes names that start alike.
_base_ = '../_base_/mmseg0.py'

classes = ('background', 'road', 'road vehicle')
data = dict(train=dict(classes=classes), val=dict(classes=classes))
