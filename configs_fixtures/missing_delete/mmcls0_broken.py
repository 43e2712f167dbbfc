# Changed SGD to AdamW, which inherits `momentum`.
_base_ = '../_base_/mmcls0.py'

optimizer = dict(type='AdamW', lr=0.001)  # expect: missing-delete
