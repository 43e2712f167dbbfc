# Gave the head the data's four classes.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(num_classes=4))
