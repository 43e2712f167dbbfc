# Set `log_level` in the config itself.
_base_ = '../_base_/mmcls0.py'

log_level = 'DEBUG'
