# Gave the log level as a number.
_base_ = '../_base_/mmcls0.py'

log_level = 20
