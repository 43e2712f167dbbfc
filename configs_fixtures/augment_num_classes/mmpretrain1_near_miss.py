# Left ImageNet's class count in the data preprocessor, where nothing reads it.
_base_ = '../_base_/mmpretrain1.py'

data_preprocessor = dict(num_classes=1000)
