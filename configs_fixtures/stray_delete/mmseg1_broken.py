# Put `_delete_` on a sampler, of which the base has none.
_base_ = '../_base_/mmseg1.py'

model = dict(decode_head=dict(sampler=dict(_delete_=True, type='OHEMPixelSampler')))  # expect: stray-delete
