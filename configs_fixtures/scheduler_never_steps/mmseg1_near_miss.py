# Its epochs are converted to iterations.
_base_ = '../_base_/mmseg1.py'

param_scheduler = [dict(type='ExponentialLR', gamma=0.9, convert_to_iter_based=True)]
