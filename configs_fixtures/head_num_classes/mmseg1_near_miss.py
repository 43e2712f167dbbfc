# Used an STDC head, whose two classes are boundary and not boundary.
_base_ = '../_base_/mmseg1.py'

model = dict(auxiliary_head=dict(type='STDCHead', num_classes=2, loss_decode=dict(use_sigmoid=True)))
