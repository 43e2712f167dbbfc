# Numbered the validation labels from 1, which only count as misses.
_base_ = '../_base_/mmpretrain1.py'

pets = dict(data_root='', data_prefix='data/pets/val')
val_dataloader = dict(
    dataset=dict(pets, ann_file='label_out_of_range/val_from_one.txt'))  # expect: label-out-of-range (warning)
