# Meant to change one transform, but a list replaces the inherited one.
_base_ = '../_base_/mmpretrain1.py'

val_dataloader = dict(dataset=dict(pipeline=[dict(), dict(scale=(48, 48)), dict()]))  # expect: missing-type
