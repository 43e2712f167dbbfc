# Spelt `num_classes` as the head does.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(num_classes=4))
