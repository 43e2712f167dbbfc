# Asked for the base's variable with a template.
_base_ = '../_base_/mmcls0.py'

data = dict(val=dict(classes={{_base_.classes}}))
