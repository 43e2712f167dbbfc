# Inherited from a neighbour that has a base of its own.
_base_ = 'mmcls0_mended.py'
