# Saved the masks with 1 for the foreground.
_base_ = '../_base_/mmseg0.py'

cars = dict(data_root='foreground_is_ignored/zero_one', classes=('background', 'car'), palette=None)
model = dict(decode_head=dict(num_classes=2), auxiliary_head=dict(num_classes=2))
data = dict(train=dict(cars, ann_dir='masks/train'), val=cars)
