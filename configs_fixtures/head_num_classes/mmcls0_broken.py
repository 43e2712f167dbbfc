# Gave the head three classes, with four in the data.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(num_classes=3))  # expect: head-num-classes
