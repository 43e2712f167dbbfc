# This toolbox's script has the option.
# args: --no-validate
_base_ = '../_base_/mmpretrain1.py'
