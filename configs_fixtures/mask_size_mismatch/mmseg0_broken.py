# Scaled the validation images down, and not their masks.
_base_ = '../_base_/mmseg0.py'

data = dict(val=dict(data_root='mask_size_mismatch/doubled', ann_dir='masks/val'))  # expect: mask-size-mismatch
