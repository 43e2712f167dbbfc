# Made the copy inherit from the original.
_base_ = '../_base_/mmcls0.py'
