# Gave the base's path by a detour.
_base_ = './../missing_base/../_base_/mmpretrain1.py'
