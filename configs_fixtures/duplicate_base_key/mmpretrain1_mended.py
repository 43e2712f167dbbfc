# Inherited from one complete config.
_base_ = ['../_base_/mmpretrain1.py']
