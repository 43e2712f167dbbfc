# Spelt the rule as `mmlint rule` does.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(num_classes=10))  # mmlint: ignore[head-num-classes]
