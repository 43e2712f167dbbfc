# The run was cut short, and the switch stayed at epoch 280.
_base_ = '../_base_/mmdet3.py'

hook = dict(type='PipelineSwitchHook', switch_pipeline=_base_.train_pipeline)
custom_hooks = [dict(hook, switch_epoch=280)]  # expect: switch-never-happens (note)
