# Listed only other files as bases.
_base_ = ['../_base_/mmpretrain1.py']
