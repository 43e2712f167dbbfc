# Made the batch exactly as large as the dataset.
_base_ = '../_base_/mmseg0.py'

data = dict(samples_per_gpu=8)
