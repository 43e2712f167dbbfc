# Appended the hook.
_base_ = '../_base_/mmcls0.py'

custom_hooks = []
custom_hooks.append(dict(type='EMAHook'))
