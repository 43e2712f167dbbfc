# Lowered the batch size to 1 for an FCN head, which never pools to 1x1.
_base_ = '../_base_/mmseg0.py'

data = dict(samples_per_gpu=1)
