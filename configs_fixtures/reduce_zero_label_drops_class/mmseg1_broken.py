# Copied `reduce_zero_label` from ADE20K, although 0 is the background.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(reduce_zero_label=True))  # expect: reduce-zero-label-drops-class (warning)
val_dataloader = dict(dataset=dict(reduce_zero_label=True))
