# Gave no names, so that the folders name the classes.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(classes=None), val=dict(classes=None))
