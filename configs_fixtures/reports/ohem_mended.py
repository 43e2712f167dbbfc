# Turned on OHEM, with masks that hold only class indices.
_base_ = '../_base_/mmseg0.py'

model = dict(decode_head=dict(sampler=dict(type='OHEMPixelSampler', thresh=0.7, min_kept=1000)))
