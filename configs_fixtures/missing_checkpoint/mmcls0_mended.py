# Named a checkpoint that is there.
_base_ = '../_base_/mmcls0.py'

load_from = 'missing_checkpoint/ten_classes.pth'
