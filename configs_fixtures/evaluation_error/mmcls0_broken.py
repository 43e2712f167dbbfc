# Used a variable of the base, which a child cannot see.
_base_ = '../_base_/mmcls0.py'

data = dict(val=dict(classes=classes))  # expect: evaluation-error
