# Gave the head an argument that only its parent class names.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(topk=(1, )))
