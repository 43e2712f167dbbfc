# They are only loaded.
_base_ = '../_base_/mmpretrain1.py'

load_from = 'data/weights/published.pth'
