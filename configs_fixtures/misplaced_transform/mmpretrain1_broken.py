# Appended a crop, which then runs after the sample is packed.
_base_ = '../_base_/mmpretrain1.py'

pipeline = _base_.val_dataloader.dataset.pipeline
pipeline.append(dict(type='CenterCrop', crop_size=48))  # expect: misplaced-transform
