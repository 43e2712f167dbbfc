# Has a `<bndbox>` for every object.
_base_ = '../_base_/mmdet3.py'

voc = dict(type='VOCDataset', data_prefix=dict(_delete_=True, sub_data_root=''))
train_dataloader = dict(dataset=dict(
    voc, data_root='data/VOC2007', ann_file='ImageSets/Main/train.txt'))
