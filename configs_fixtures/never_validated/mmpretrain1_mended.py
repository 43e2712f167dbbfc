# It begins at once.
_base_ = '../_base_/mmpretrain1.py'

train_cfg = dict(val_begin=1)
default_hooks = dict(checkpoint=dict(save_best='auto'))
