# Put None where the base has a dict.
_base_ = '../_base_/mmcls0.py'

checkpoint_config = None
