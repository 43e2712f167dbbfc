# The run goes on for another epoch.
_base_ = '../_base_/mmcls0.py'

resume_from = 'data/weights/epoch_1.pth'
runner = dict(max_epochs=2)
