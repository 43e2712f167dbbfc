# Named a class for each folder.
_base_ = '../_base_/mmcls0.py'

classes = ['bird', 'cat', 'dog', 'fish']
data = dict(train=dict(classes=classes), val=dict(classes=classes))
