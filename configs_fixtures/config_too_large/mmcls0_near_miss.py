# Computed a list of a few thousand entries.
_base_ = '../_base_/mmcls0.py'

lr_config = dict(step=list(range(1, 3000)))
