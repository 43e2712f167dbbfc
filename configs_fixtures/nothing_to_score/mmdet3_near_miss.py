# The predictions are only written.
# not trained: it would write into this folder
_base_ = '../_base_/mmdet3.py'

val_dataloader = dict(dataset=dict(ann_file='../../nothing_to_score/images.json'))
val_evaluator = dict(ann_file='nothing_to_score/images.json', format_only=True, outfile_prefix='predictions/val')
