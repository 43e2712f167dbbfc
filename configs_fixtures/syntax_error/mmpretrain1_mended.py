# Saved the file without a byte order mark.
_base_ = '../_base_/mmpretrain1.py'
