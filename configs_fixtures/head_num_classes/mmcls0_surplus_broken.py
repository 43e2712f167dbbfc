# Left ImageNet's thousand classes in the head.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(num_classes=1000))  # expect: head-num-classes (warning)
