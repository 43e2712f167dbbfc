# Named a variable that the base has.
_base_ = '../_base_/mmcls0.py'

data = dict(val=dict(classes={{_base_.classes}}))
