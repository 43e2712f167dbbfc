# The validation file has annotations.
_base_ = '../_base_/mmdet3.py'
