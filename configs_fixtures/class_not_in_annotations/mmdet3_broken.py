# Trained on a file that spells one class "Cherry".
_base_ = '../_base_/mmdet3.py'

fruit = dict(data_root='', data_prefix=dict(img='data/fruit/train'))
train_dataloader = dict(
    dataset=dict(fruit, ann_file='class_not_in_annotations/capital.json'))  # expect: class-not-in-annotations (warning)
