# The sampler ends with the data.
_base_ = '../_base_/mmseg1.py'

train_cfg = dict(_delete_=True, type='EpochBasedTrainLoop', max_epochs=1)
param_scheduler = None
train_dataloader = dict(sampler=dict(type='DefaultSampler'))
