# Numbered the four classes from 0 to 3.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(
    dataset=dict(data_root='', data_prefix='data/pets/train', ann_file='data/pets/meta/train.txt'))
