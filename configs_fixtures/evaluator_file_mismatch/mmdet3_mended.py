# Gave the evaluator the validation set's annotations.
_base_ = '../_base_/mmdet3.py'

val_evaluator = dict(ann_file='data/fruit/annotations/val.json')
