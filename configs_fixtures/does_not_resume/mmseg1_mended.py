# The flag is given instead.
# args: --resume
_base_ = '../_base_/mmseg1.py'
