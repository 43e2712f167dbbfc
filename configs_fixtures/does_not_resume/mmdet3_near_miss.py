# mmdet's script keeps it.
_base_ = '../_base_/mmdet3.py'

resume = True
