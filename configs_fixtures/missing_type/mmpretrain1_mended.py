# Wrote the whole pipeline again.
_base_ = '../_base_/mmpretrain1.py'

val_dataloader = dict(dataset=dict(pipeline=[
    dict(type='LoadImageFromFile'), dict(type='Resize', scale=(48, 48)), dict(type='PackInputs')]))
