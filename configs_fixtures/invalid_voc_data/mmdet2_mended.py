# Used the type that needs no year.
_base_ = '../_base_/mmdet2.py'

voc = 'invalid_voc_data/orchard/'
data = dict(train=dict(type='XMLDataset', img_prefix=voc, ann_file=voc + 'train.txt'))
