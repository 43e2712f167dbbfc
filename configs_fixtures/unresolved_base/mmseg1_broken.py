# Inherited an official config, and ran mmlint where it cannot see the training environment.
# not trained: with mmseg installed this is an ordinary config for Cityscapes
_base_ = 'mmseg::fcn/fcn_r18-d8_4xb2-80k_cityscapes-512x1024.py'  # expect: unresolved-base (warning)
