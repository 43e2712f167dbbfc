# Appended a list to itself instead of the hook.
# not trained: the limit is mmlint's own
_base_ = '../_base_/mmcls0.py'

custom_hooks = []  # expect: config-too-large
custom_hooks.append(custom_hooks)
