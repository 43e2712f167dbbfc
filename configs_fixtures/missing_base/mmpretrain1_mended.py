# Spelt the base's name as the file's.
_base_ = '../_base_/mmpretrain1.py'
