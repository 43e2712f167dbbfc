# Loaded a checkpoint whose head has ten classes, as in any fine-tuning.
_base_ = '../_base_/mmpretrain1.py'

load_from = 'missing_checkpoint/ten_classes.pth'
