# Loaded masks from a file that has polygons.
_base_ = '../_base_/mmdet3.py'

fruit = _base_.train_dataloader.dataset
fruit.pipeline[1].with_mask = True
fruit.ann_file = 'annotations/train.json'
