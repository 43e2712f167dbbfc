# Gave the evaluator a copy of the validation set's annotations.
_base_ = '../_base_/mmdet3.py'

val_evaluator = dict(ann_file='evaluator_file_mismatch/val_copy.json')
