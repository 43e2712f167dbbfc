# The gap has a name.
_base_ = '../_base_/mmcls0.py'

checkpoint_config = dict(filename_tmpl='pets_{epoch}.pth')  # expect: invalid-checkpoint-name
