# It fills a batch.
_base_ = '../_base_/mmseg0.py'

data = dict(samples_per_gpu=2)
workflow = [('train', 1), ('val', 1)]
