# Left the 19 classes of Cityscapes in the auxiliary head.
_base_ = '../_base_/mmseg1.py'

model = dict(auxiliary_head=dict(num_classes=19))  # expect: head-num-classes (warning)
