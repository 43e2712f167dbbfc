# Inserted the crop before the sample is packed.
_base_ = '../_base_/mmpretrain1.py'

pipeline = _base_.val_dataloader.dataset.pipeline
pipeline.insert(-1, dict(type='CenterCrop', crop_size=48))
