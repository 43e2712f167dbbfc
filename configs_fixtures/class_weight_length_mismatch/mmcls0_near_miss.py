# Gave a `pos_weight` of another length, which a softmax loss never reads.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(loss=dict(pos_weight=[1.0, 2.0])))
