# Set `reduce_zero_label` on the training dataset, where mmseg 0.x never applies it.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(reduce_zero_label=True))
