# Loading weights starts the count anew.
_base_ = '../_base_/mmcls0.py'

load_from = 'data/weights/epoch_1.pth'
