# It may have a format.
_base_ = '../_base_/mmcls0.py'

checkpoint_config = dict(filename_tmpl='pets_{:03d}.pth')
