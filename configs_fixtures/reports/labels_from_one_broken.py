# Numbered the four classes from 1 to 4.
# expect: label-out-of-range
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(
    dataset=dict(data_root='', data_prefix='data/pets/train', ann_file='label_out_of_range/from_one.txt'))
