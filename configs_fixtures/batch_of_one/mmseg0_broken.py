# Lowered the batch size to 1 for a PSP head.
_base_ = '../_base_/mmseg0.py'

model = dict(decode_head=dict(type='PSPHead'))
data = dict(samples_per_gpu=1)  # expect: batch-of-one
