# Added a hook without its type.
_base_ = '../_base_/mmcls0.py'

custom_hooks = [dict(momentum=0.001)]  # expect: missing-type
