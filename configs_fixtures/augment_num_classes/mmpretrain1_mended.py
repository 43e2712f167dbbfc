# Turned on Mixup, with the head's class count in the data preprocessor.
_base_ = '../_base_/mmpretrain1.py'

data_preprocessor = dict(num_classes=4)
model = dict(train_cfg=dict(augments=dict(type='Mixup', alpha=0.2)))
