# Left the evaluator on the annotations of another validation set.
_base_ = '../_base_/mmdet3.py'

val_evaluator = dict(ann_file='evaluator_file_mismatch/old_val.json')  # expect: evaluator-file-mismatch
