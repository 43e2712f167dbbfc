# Misspelt the rule that is to be ignored.
_base_ = '../_base_/mmcls0.py'

# expect: head-num-classes (warning)
model = dict(head=dict(num_classes=10))  # mmlint: ignore[head-num-class]  # expect: unknown-rule (warning)
