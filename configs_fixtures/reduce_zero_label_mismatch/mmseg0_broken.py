# Turned on `reduce_zero_label` for validation only.
_base_ = '../_base_/mmseg0.py'

data = dict(val=dict(reduce_zero_label=True))  # expect: reduce-zero-label-mismatch (warning)
