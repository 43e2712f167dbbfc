# Has an image of zero bytes, from a copy that broke off.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(data_prefix='unreadable_file/empty_image/train'))  # expect: unreadable-file
