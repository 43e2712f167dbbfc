# Loaded masks from a file that has only boxes.
_base_ = '../_base_/mmdet3.py'

fruit = _base_.train_dataloader.dataset
fruit.pipeline[1].with_mask = True
fruit.ann_file = '../../missing_segmentation/boxes_only.json'  # expect: missing-segmentation
