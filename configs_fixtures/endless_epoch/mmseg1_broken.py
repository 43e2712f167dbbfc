# The run was switched to epochs, and keeps the base's sampler.
# not trained: it never ends
_base_ = '../_base_/mmseg1.py'

train_cfg = dict(_delete_=True, type='EpochBasedTrainLoop', max_epochs=1)  # expect: endless-epoch
param_scheduler = None
