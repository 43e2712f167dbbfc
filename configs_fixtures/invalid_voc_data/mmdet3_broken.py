# Has objects without `<bndbox>`.
_base_ = '../_base_/mmdet3.py'

voc = dict(type='VOCDataset', data_prefix=dict(_delete_=True, sub_data_root=''))
train_dataloader = dict(dataset=dict(
    voc, data_root='invalid_voc_data/VOC2007_no_box', ann_file='train.txt'))  # expect: invalid-voc-data
