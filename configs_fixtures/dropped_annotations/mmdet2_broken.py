# Exported the boxes as fractions of the image's size.
_base_ = '../_base_/mmdet2.py'

data = dict(train=dict(ann_file='dropped_annotations/normalised.json'))  # expect: dropped-annotations (warning)
