# Named the classes in a file.
_base_ = '../_base_/mmseg0.py'

classes = 'data/street/classes.txt'
data = dict(train=dict(classes=classes), val=dict(classes=classes))
