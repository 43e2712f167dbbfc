# Loaded the validation masks before a resize that changes no image.
_base_ = '../_base_/mmseg1.py'

val_dataloader = dict(dataset=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='LoadAnnotations'),
    dict(type='Resize', scale=(64, 64)),
    dict(type='PackSegInputs')]))
