# It counts iterations.
_base_ = '../_base_/mmseg0.py'

checkpoint_config = dict(by_epoch=False)
