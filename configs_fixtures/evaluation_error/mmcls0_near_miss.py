# Defined the variable again before using it.
_base_ = '../_base_/mmcls0.py'

classes = ['bird', 'cat', 'dog', 'fish']
data = dict(val=dict(classes=classes))
