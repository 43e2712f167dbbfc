# Added the sampler without `_delete_`.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(sampler=dict(type='OHEMPixelSampler')))
