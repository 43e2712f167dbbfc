# Turned on Mixup, with ImageNet's class count left in the data preprocessor.
_base_ = '../_base_/mmpretrain1.py'

data_preprocessor = dict(num_classes=1000)  # expect: augment-num-classes
model = dict(train_cfg=dict(augments=dict(type='Mixup', alpha=0.2)))
