# mmdet 2 waits for one particular epoch, which this run does not have.
_base_ = '../_base_/mmdet2.py'

custom_hooks = [dict(type='YOLOXModeSwitchHook', num_last_epochs=15)]
