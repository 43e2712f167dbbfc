# The checkpoint is from the last epoch.
_base_ = '../_base_/mmcls0.py'

resume_from = 'data/weights/epoch_1.pth'  # expect: resumes-finished-run (warning)
