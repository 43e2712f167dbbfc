# Inherited from two complete configs.
_base_ = ['../_base_/mmpretrain1.py', 'mmpretrain1_mended.py']  # expect: duplicate-base-key
