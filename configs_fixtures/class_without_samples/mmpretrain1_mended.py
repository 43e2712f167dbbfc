# Has JPEG files in the folder of every class.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(
    dataset=dict(data_root='data/pets',
    data_prefix='train'))
