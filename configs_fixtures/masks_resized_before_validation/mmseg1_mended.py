# Loaded the validation masks after resizing.
_base_ = '../_base_/mmseg1.py'

val_dataloader = dict(dataset=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='Resize', scale=(96, 96)),
    dict(type='LoadAnnotations'),
    dict(type='PackSegInputs')]))
