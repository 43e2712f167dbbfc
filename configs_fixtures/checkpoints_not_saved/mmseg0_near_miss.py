# The last iteration is saved, whatever the interval.
_base_ = '../_base_/mmseg0.py'

checkpoint_config = dict(interval=4000)
