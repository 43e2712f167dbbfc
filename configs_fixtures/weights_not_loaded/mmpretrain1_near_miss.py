# A new head on trained weights is ordinary fine-tuning.
_base_ = '../_base_/mmpretrain1.py'

load_from = 'missing_checkpoint/ten_classes.pth'
