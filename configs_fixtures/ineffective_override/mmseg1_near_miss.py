# Set `load_from`, which is a setting and not a variable.
_base_ = '../_base_/mmseg1.py'

load_from = 'missing_checkpoint/ten_classes.pth'
