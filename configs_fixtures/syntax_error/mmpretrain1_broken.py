# Saved the file with a byte order mark.  # expect: syntax-error
_base_ = '../_base_/mmpretrain1.py'
