# Moved the config one folder down, and kept the path of its base.
_base_ = '_base_/mmcls0.py'  # expect: missing-base
