# Put VOC data in a folder whose name has no year, which mmdet 3.x accepts.
_base_ = '../_base_/mmdet3.py'

voc = dict(type='VOCDataset', ann_file='train.txt', data_prefix=dict(_delete_=True, sub_data_root=''))
train_dataloader = dict(dataset=dict(voc, data_root='invalid_voc_data/orchard'))
