# A run that counts iterations may have an endless sampler.
_base_ = '../_base_/mmseg1.py'
