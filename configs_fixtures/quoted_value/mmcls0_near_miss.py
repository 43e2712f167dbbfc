# Put class names that are numbers in quotes.
_base_ = '../_base_/mmcls0.py'

classes = ['0', '1', '2', '3']
data = dict(train=dict(classes=classes), val=dict(classes=classes))
