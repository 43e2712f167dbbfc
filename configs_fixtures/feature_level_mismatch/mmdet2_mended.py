# Cut the neck and the anchor strides to four levels.
_base_ = '../_base_/mmdet2.py'

model = dict(neck=dict(num_outs=4), rpn_head=dict(anchor_generator=dict(strides=[4, 8, 16, 32])))
