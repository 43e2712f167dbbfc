# Named three classes for four folders.
_base_ = '../_base_/mmcls0.py'

classes = ['bird', 'cat', 'dog']  # expect: folder-count-mismatch
data = dict(train=dict(classes=classes), val=dict(classes=classes))
