# Without the phase, validation takes one image at a time.
_base_ = '../_base_/mmseg0.py'

data = dict(samples_per_gpu=8)
