# Has an annotation whose `image_id` is "3" where the image's is 3.
_base_ = '../_base_/mmdet3.py'

fruit = dict(data_root='', data_prefix=dict(img='data/fruit/train'))
train_dataloader = dict(
    dataset=dict(fruit, ann_file='dropped_annotations/text_id.json'))  # expect: dropped-annotations (warning)
