# Put Mosaic into the pipeline of a plain dataset.
_base_ = '../_base_/mmdet3.py'

fruit = _base_.train_dataloader.dataset
fruit.pipeline.insert(2, dict(type='Mosaic', img_scale=(64, 64)))  # expect: mixing-without-wrapper
