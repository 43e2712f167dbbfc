# Saved black and white masks, with 255 for the foreground.
_base_ = '../_base_/mmseg0.py'

cars = dict(data_root='foreground_is_ignored/zero_255', classes=('background', 'car'), palette=None)
model = dict(decode_head=dict(num_classes=2), auxiliary_head=dict(num_classes=2))
data = dict(train=dict(cars, ann_dir='masks/train'), val=cars)  # expect: foreground-is-ignored (warning)
