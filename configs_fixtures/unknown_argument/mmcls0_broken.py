# Misspelt `num_classes`.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(num_class=4))  # expect: unknown-argument
