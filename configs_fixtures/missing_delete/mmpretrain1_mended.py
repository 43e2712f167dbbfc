# Replaced SGD by AdamW.
_base_ = '../_base_/mmpretrain1.py'

optim_wrapper = dict(optimizer=dict(_delete_=True, type='AdamW', lr=0.001))
