# Listed the config among its own bases.
_base_ = ['mmpretrain1_broken.py', '../_base_/mmpretrain1.py']  # expect: base-cycle
