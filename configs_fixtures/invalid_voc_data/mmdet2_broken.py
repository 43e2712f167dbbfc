# Put VOC data in a folder whose name has no year.
_base_ = '../_base_/mmdet2.py'

voc = 'invalid_voc_data/orchard/'
data = dict(train=dict(type='VOCDataset', img_prefix=voc, ann_file=voc + 'train.txt'))  # expect: invalid-voc-data
