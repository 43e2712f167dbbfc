# Gave the loss no class count, so that it takes the head's.
_base_ = '../_base_/mmpretrain1.py'

model = dict(head=dict(loss=dict(type='LabelSmoothLoss', label_smooth_val=0.1)))
