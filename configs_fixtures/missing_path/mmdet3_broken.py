# Repeated `data_root` in `ann_file`, which is joined to it.
_base_ = '../_base_/mmdet3.py'

train_dataloader = dict(dataset=dict(ann_file='data/fruit/annotations/train.json'))  # expect: missing-path
