# Gave each class a name of its own.
_base_ = '../_base_/mmseg0.py'

classes = ('background', 'road', 'car')
data = dict(train=dict(classes=classes), val=dict(classes=classes))
