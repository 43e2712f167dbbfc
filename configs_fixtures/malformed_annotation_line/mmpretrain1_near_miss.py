# Has trailing spaces and Windows line ends in the list.
_base_ = '../_base_/mmpretrain1.py'

pets = dict(data_root='', data_prefix='data/pets/train')
train_dataloader = dict(dataset=dict(pets, ann_file='malformed_annotation_line/windows.txt'))
