# Gave the loss the head's class count.
_base_ = '../_base_/mmcls0.py'

loss = dict(type='LabelSmoothLoss', label_smooth_val=0.1, num_classes=4)
model = dict(head=dict(num_classes=4, loss=loss))
