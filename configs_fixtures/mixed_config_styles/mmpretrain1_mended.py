# Did without the import.
_base_ = '../_base_/mmpretrain1.py'

model = dict(head=dict(loss=dict(class_weight=[1.0] * 4)))
