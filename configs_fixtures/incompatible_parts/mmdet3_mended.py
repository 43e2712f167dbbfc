# The hook is gone too.
_base_ = '../_base_/mmdet3.py'

custom_hooks = []
