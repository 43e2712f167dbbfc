# Gave `topk` as a number, which the head turns into a tuple.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(topk=1))
