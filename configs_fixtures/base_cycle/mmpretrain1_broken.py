# Listed the config among its own bases.
_base_ = ['../_base_/mmpretrain1.py', 'mmpretrain1_broken.py']  # expect: base-cycle
