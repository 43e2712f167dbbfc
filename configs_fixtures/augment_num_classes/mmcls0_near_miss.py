# Left a Mixup for ten classes in a variable that the model does not use.
_base_ = '../_base_/mmcls0.py'

mixup = dict(type='BatchMixup', alpha=0.2, num_classes=10)
model = dict(head=dict(num_classes=4), train_cfg=None)
