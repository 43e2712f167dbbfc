# Switched off checkpoints, which are optional.
_base_ = '../_base_/mmcls0.py'

checkpoint_config = None
