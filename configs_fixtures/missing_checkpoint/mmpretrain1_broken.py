# Downloaded an error page under the checkpoint's name.
_base_ = '../_base_/mmpretrain1.py'

load_from = 'missing_checkpoint/failed_download.pth'  # expect: missing-checkpoint
