# Loaded the validation masks before resizing, as for training.
_base_ = '../_base_/mmseg1.py'

val_dataloader = dict(dataset=dict(pipeline=[
    dict(type='LoadImageFromFile'),
    dict(type='LoadAnnotations'),  # expect: masks-resized-before-validation
    dict(type='Resize', scale=(96, 96)),
    dict(type='PackSegInputs')]))
