# Gave `ann_file` relative to `data_root`.
_base_ = '../_base_/mmdet3.py'

train_dataloader = dict(dataset=dict(ann_file='annotations/train.json'))
