# Named a variable that the base does not have.
_base_ = '../_base_/mmcls0.py'

data = dict(val=dict(classes={{_base_.class_names}}))  # expect: misused-template
