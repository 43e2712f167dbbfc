# Gave sigmoid heads one output for two classes.
_base_ = '../_base_/mmseg0.py'

head = dict(num_classes=1, loss_decode=dict(use_sigmoid=True))
model = dict(decode_head=head, auxiliary_head=head)
cars = dict(data_root='foreground_is_ignored/zero_one', classes=('background', 'car'), palette=None)
data = dict(train=cars, val=cars)
