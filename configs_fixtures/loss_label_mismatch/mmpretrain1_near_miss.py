# Turned on `use_sigmoid`, with labels that are made one-hot.
_base_ = '../_base_/mmpretrain1.py'

data_preprocessor = dict(to_onehot=True)
model = dict(head=dict(loss=dict(use_sigmoid=True)))
