# Made the batch larger than the dataset.
_base_ = '../_base_/mmseg0.py'

data = dict(samples_per_gpu=16)  # expect: empty-dataset
