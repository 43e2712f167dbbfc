# Mosaic was taken out, and the hook that ends it stayed.
_base_ = '../_base_/mmdet3.py'

custom_hooks = [dict(type='YOLOXModeSwitchHook', num_last_epochs=15)]  # expect: incompatible-parts
