# Changed the count of both heads.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(num_classes=3), auxiliary_head=dict(num_classes=3))
