# Gave no type to the optimizer wrapper, which has a default.
_base_ = '../_base_/mmpretrain1.py'

optim_wrapper = dict(_delete_=True, optimizer=dict(type='SGD', lr=0.01, momentum=0.9, weight_decay=0.0001))
