# Numbered the validation labels from 0.
_base_ = '../_base_/mmpretrain1.py'

pets = dict(data_root='', data_prefix='data/pets/val')
val_dataloader = dict(
    dataset=dict(pets, ann_file='data/pets/meta/val.txt'))
