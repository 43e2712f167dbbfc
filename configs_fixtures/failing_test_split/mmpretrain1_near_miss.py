# There is no test split at all.
_base_ = '../_base_/mmpretrain1.py'
