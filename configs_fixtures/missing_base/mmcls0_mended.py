# Gave the base's path relative to the config.
_base_ = '../_base_/mmcls0.py'
