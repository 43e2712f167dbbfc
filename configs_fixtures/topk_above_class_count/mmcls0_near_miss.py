# Kept top-5 on the head, which computes no accuracy without `cal_acc`.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(topk=(1, 5)))
