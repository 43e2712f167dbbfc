# Listed the images with their suffix.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(
    dataset=dict(ann_file='../../malformed_annotation_line/with_suffix.txt'))  # expect: malformed-annotation-line
