# Gave the evaluator the training annotations, which have the same image ids.
_base_ = '../_base_/mmdet3.py'

val_evaluator = dict(ann_file='data/fruit/annotations/train.json')  # expect: evaluator-file-mismatch (warning)
