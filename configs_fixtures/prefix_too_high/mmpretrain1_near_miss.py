# Has sub-folders inside the class folders.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(dataset=dict(data_root='prefix_too_high/by_breed'))
