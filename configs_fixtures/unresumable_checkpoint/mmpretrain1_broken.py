# Published weights are resumed.
_base_ = '../_base_/mmpretrain1.py'

load_from = 'data/weights/published.pth'  # expect: unresumable-checkpoint
resume = True
