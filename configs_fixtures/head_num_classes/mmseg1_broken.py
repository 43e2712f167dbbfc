# Changed the decode head's count, and left the auxiliary head at two.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(num_classes=3), auxiliary_head=dict(num_classes=2))  # expect: head-num-classes
