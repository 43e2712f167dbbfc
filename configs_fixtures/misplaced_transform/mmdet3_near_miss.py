# Loaded the annotations before the image, which they do not need.
_base_ = '../_base_/mmdet3.py'

pipeline = _base_.train_dataloader.dataset.pipeline
pipeline.insert(0, pipeline.pop(1))
