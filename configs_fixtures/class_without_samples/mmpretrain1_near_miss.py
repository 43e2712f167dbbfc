# Listed a single sample of one class.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(
    dataset=dict(data_root='', data_prefix='data/pets/train', ann_file='class_without_samples/one_fish.txt'))
