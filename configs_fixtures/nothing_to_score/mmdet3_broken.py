# The file lists the images and nothing else.
_base_ = '../_base_/mmdet3.py'

val_dataloader = dict(dataset=dict(ann_file='../../nothing_to_score/images.json'))  # expect: nothing-to-score (warning)
val_evaluator = dict(ann_file='nothing_to_score/images.json')
