# Turned on OHEM, with a mask that has a value above the class count.
# expect: mask-value-out-of-range
_base_ = '../_base_/mmseg0.py'

model = dict(decode_head=dict(sampler=dict(type='OHEMPixelSampler', thresh=0.7, min_kept=1000)))
data = dict(train=dict(data_root='mask_value_out_of_range/stray'))
