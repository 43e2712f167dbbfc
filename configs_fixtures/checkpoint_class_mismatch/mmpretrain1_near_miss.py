# Training may start from any head.
_base_ = '../_base_/mmpretrain1.py'

load_from = 'missing_checkpoint/ten_classes.pth'
