# Copied Mixup from a config for ten classes.
_base_ = '../_base_/mmcls0.py'

mixup = dict(type='BatchMixup', alpha=0.2, num_classes=10)  # expect: augment-num-classes
model = dict(head=dict(num_classes=4), train_cfg=dict(augments=mixup))
