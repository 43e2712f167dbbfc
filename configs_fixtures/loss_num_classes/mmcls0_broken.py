# Copied label smoothing from an ImageNet config.
_base_ = '../_base_/mmcls0.py'

loss = dict(type='LabelSmoothLoss', label_smooth_val=0.1, num_classes=1000)  # expect: loss-num-classes
model = dict(head=dict(num_classes=4, loss=loss))
