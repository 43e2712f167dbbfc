# There is no such hook.
_base_ = '../_base_/mmdet3.py'
