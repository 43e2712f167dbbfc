# The option is mmpretrain's.
# args: --no-validate
# expect: invalid-flag
_base_ = '../_base_/mmseg1.py'
