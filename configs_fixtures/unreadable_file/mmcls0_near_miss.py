# Has a PNG image whose name ends in ".jpg".
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(data_prefix='unreadable_file/png_named_jpg/train'))
