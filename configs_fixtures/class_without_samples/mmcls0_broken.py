# Has only GIF files in the folder of one class.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(data_prefix='class_without_samples/gif_fish/train'))  # expect: class-without-samples (warning)
