# Added a hook with its type.
_base_ = '../_base_/mmcls0.py'

custom_hooks = [dict(type='EMAHook', momentum=0.001)]
