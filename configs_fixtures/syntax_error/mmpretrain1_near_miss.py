# Saved the file with Windows line ends.
_base_ = '../_base_/mmpretrain1.py'

model = dict(head=dict(num_classes=4))
