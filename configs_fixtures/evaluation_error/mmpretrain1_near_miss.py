# Asked the base for a key that it does not have, with a default.
_base_ = '../_base_/mmpretrain1.py'

model = dict(head=dict(num_classes=_base_.model.get('num_classes', 4)))
