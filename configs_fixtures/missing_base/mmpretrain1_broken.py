# Misspelt the base's name.
_base_ = '../_base_/mmpretrain.py'  # expect: missing-base
