# Numbered the labels of the test set from 1, which training never reads.
_base_ = '../_base_/mmpretrain1.py'

pets = dict(_base_.val_dataloader.dataset, data_root='', data_prefix='data/pets/val')
test_dataloader = dict(_base_.val_dataloader, dataset=dict(pets, ann_file='label_out_of_range/val_from_one.txt'))
test_evaluator = _base_.val_evaluator
test_cfg = dict()
