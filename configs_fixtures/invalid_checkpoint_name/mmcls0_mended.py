# The gap has none.
_base_ = '../_base_/mmcls0.py'

checkpoint_config = dict(filename_tmpl='pets_{}.pth')
