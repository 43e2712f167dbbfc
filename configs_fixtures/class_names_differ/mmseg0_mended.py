# Listed the validation classes as the training classes.
_base_ = '../_base_/mmseg0.py'

data = dict(val=dict(classes=('background', 'road', 'car')))
