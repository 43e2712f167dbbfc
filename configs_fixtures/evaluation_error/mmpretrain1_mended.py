# Asked the base for a key that it has.
_base_ = '../_base_/mmpretrain1.py'

model = dict(head=dict(num_classes=len(_base_.classes)))
