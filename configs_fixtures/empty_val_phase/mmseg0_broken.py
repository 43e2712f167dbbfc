# The validation set is smaller than a training batch.
_base_ = '../_base_/mmseg0.py'

data = dict(samples_per_gpu=8)
workflow = [('train', 1), ('val', 1)]  # expect: empty-val-phase
