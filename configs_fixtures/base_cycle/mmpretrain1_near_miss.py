# Inherited from a neighbour that has a base of its own.
_base_ = ['mmpretrain1_mended.py']
