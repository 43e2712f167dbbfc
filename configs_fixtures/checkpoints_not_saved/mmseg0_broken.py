# The hook counts epochs, in a run that has none.
_base_ = '../_base_/mmseg0.py'

checkpoint_config = dict(by_epoch=True)  # expect: checkpoints-not-saved (warning)
