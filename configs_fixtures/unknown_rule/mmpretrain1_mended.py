# Removed the comment.
_base_ = '../_base_/mmpretrain1.py'

load_from = None
