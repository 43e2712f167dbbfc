# Did not count the background.
_base_ = '../_base_/mmseg0.py'

model = dict(decode_head=dict(num_classes=2), auxiliary_head=dict(num_classes=2))  # expect: head-num-classes
