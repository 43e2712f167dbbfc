# Put `CachedMosaic`, which keeps its own samples, into the pipeline of a plain dataset.
_base_ = '../_base_/mmdet3.py'

fruit = _base_.train_dataloader.dataset
fruit.pipeline.insert(2, dict(type='CachedMosaic', img_scale=(64, 64)))
