# Named the transform by its index, from 0.
# cfg-options: train_dataloader.dataset.pipeline.2.prob=0.2
_base_ = '../_base_/mmpretrain1.py'
