# Repeated `data_root` in the evaluator's `ann_file`, which is not joined to it.
_base_ = '../_base_/mmdet3.py'

val_evaluator = dict(ann_file='data/fruit/annotations/val.json')
