# It comes within the run.
_base_ = '../_base_/mmdet3.py'

hook = dict(type='PipelineSwitchHook', switch_pipeline=_base_.train_pipeline)
custom_hooks = [dict(hook, switch_epoch=0)]
