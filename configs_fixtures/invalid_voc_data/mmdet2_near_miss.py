# Has objects without `<difficult>`, which is optional.
_base_ = '../_base_/mmdet2.py'

voc = 'invalid_voc_data/VOC2007_no_difficult/'
data = dict(train=dict(type='VOCDataset', img_prefix=voc, ann_file=voc + 'train.txt'))
