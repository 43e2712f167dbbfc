# A backbone's own weights are loaded into the whole model.
_base_ = '../_base_/mmpretrain1.py'

load_from = 'checkpoint_prefix_mismatch/backbone.pth'  # expect: weights-not-loaded (warning)
