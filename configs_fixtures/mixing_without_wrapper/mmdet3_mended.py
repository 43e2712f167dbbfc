# Put Mosaic into the pipeline of a `MultiImageMixDataset`.
_base_ = '../_base_/mmdet3.py'

fruit = _base_.train_dataloader.dataset
train_dataloader = dict(dataset=dict(
    _delete_=True,
    type='MultiImageMixDataset',
    dataset=dict(fruit, pipeline=fruit.pipeline[:2]),
    pipeline=[dict(type='Mosaic', img_scale=(64, 64)), *fruit.pipeline[2:]]))
