# Turned on `use_sigmoid` for a head that gets class indices.
_base_ = '../_base_/mmpretrain1.py'

model = dict(head=dict(loss=dict(use_sigmoid=True)))  # expect: loss-label-mismatch
