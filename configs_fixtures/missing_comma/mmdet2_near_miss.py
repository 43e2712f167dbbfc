# Wrote a string that is the path of a classes file.
_base_ = '../_base_/mmdet2.py'

classes = 'data/fruit/classes.txt'
data = dict(train=dict(classes=classes), val=dict(classes=classes))
